# A working Prometheus configuration for one exporter on this machine. `make demo` and the tests use it.

global:
  scrape_interval: 30s
  evaluation_interval: 30s

scrape_configs:
  # `job` and `instance` must equal the exporter's history.labels, so that the past and the present are one series.
  - job_name: tcid
    static_configs:
      - targets: ["127.0.0.1:10325"]
        labels: {instance: tcid}

# Prometheus asks the exporter for the past at query time. See docs/backends.md.
remote_read:
  - url: http://127.0.0.1:10325/api/v1/read
    # Only selectors with job="tcid" reach the exporter. No rule has it.
    required_matchers: {job: tcid}
    # Without this, any older local data, of whatever job, hides the history since.
    read_recent: true
    # Without this, external labels are added to each selector and match nothing.
    filter_external_labels: false
    remote_timeout: 30s

rule_files:
  - alerts.yml

# To be notified, run an Alertmanager with alertmanager.yml and uncomment this.
# alerting:
#   alertmanagers:
#     - static_configs:
#         - targets: ["127.0.0.1:9093"]
