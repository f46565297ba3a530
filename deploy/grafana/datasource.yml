# For /etc/grafana/provisioning/datasources/. Set PROMETHEUS_URL in Grafana's environment, or write the address here.
apiVersion: 1
datasources:
  - name: Prometheus
    uid: tcid-prometheus
    type: prometheus
    access: proxy
    url: $PROMETHEUS_URL
    isDefault: true
    jsonData:
      timeInterval: 30s
