# config/prometheus.yml, which explains each setting, with the services' names for addresses and with Alertmanager.

global:
  scrape_interval: 30s
  evaluation_interval: 30s

scrape_configs:
  - job_name: tcid
    static_configs:
      - targets: ["exporter:10325"]
        labels: {instance: tcid}

remote_read:
  - url: http://exporter:10325/api/v1/read
    required_matchers: {job: tcid}
    read_recent: true
    filter_external_labels: false
    remote_timeout: 30s

rule_files:
  - alerts.yml

alerting:
  alertmanagers:
    - static_configs:
        - targets: ["alertmanager:9093"]
