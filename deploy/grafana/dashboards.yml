# For /etc/grafana/provisioning/dashboards/.
apiVersion: 1
providers:
  - name: tcid
    folder: TCID
    type: file
    options:
      path: /usr/share/tcid_exporter/dashboards
