# What compose.yaml and uploads.yaml share. Everything is reachable from this machine alone. To open the exporter to
# others, set TCID_LISTEN=0.0.0.0, and TCID_URL to the address that they use.

x-service: &service
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  exporter:
    <<: *service
    build: {context: ../.., dockerfile: deploy/Dockerfile}
    image: tcid-exporter:0.3.0
    pull_policy: build
    command:
      - serve
      - --config.file=/etc/tcid_exporter/exporter.yml
      - --storage.path=/data
      - --web.listen-address=:10325
      - --web.external-url=${TCID_URL:-http://localhost:10325}
    read_only: true
    tmpfs: [/tmp]
    ports: ["${TCID_LISTEN:-127.0.0.1}:10325:10325"]
    volumes: ["exporter:/data"]

  prometheus:
    <<: *service
    image: prom/prometheus:v2.53.5
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../../config/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  alertmanager:
    <<: *service
    image: prom/alertmanager:v0.28.1
    ports: ["127.0.0.1:9093:9093"]
    volumes:
      - ../../config/alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro
      - alertmanager:/alertmanager

  grafana:
    <<: *service
    image: grafana/grafana:12.4.10
    environment:
      PROMETHEUS_URL: http://prometheus:9090
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /usr/share/tcid_exporter/dashboards/summary.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ../grafana/datasource.yml:/etc/grafana/provisioning/datasources/tcid.yml:ro
      - ../grafana/dashboards.yml:/etc/grafana/provisioning/dashboards/tcid.yml:ro
      # One by one, because the folder also holds JSON files that are not dashboards.
      - ../../dashboards/summary.json:/usr/share/tcid_exporter/dashboards/summary.json:ro
      - ../../dashboards/model.json:/usr/share/tcid_exporter/dashboards/model.json:ro
      - ../../dashboards/triage.json:/usr/share/tcid_exporter/dashboards/triage.json:ro
      - ../../dashboards/health.json:/usr/share/tcid_exporter/dashboards/health.json:ro
      - grafana:/var/lib/grafana
