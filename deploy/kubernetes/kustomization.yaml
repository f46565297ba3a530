# The exporter and its scrape. `make kubernetes` adds the PrometheusRule and the dashboards' ConfigMaps to this.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

labels:
  - pairs: {app.kubernetes.io/name: tcid-exporter}
    includeSelectors: true

resources:
  - drops.yaml
  - service.yaml
  - service-monitor.yaml
  - stateful-set.yaml

# The name gets a hash of the content, so a change replaces the pods.
configMapGenerator:
  - name: tcid-exporter
    files: [exporter.yml]

# No image is published. Build deploy/Dockerfile, push it, and add its `newName` here.
images:
  - {name: tcid-exporter, newTag: 0.1.0}
