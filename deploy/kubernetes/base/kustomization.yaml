# The exporter and its scrape, without a configuration. The folder above adds one, and so does ../uploads.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - service.yaml
  - service-monitor.yaml
  - stateful-set.yaml

# No image is published. Build deploy/Dockerfile, push it, and add its `newName` here.
images:
  - {name: tcid-exporter, newTag: 0.3.0}
