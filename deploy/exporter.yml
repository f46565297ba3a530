# Check a change with `tcid_exporter check --config.file FILE`, and apply it with `systemctl reload tcid-exporter`.
# Every setting is described in docs/configuration.md.

sources:
  # JUnit XML or transformers result files. Give each run a folder, such as 2026-03-01/ or build-123/.
  # Members of the group tcid-drops may write here.
  - hardware: default
    path: /var/spool/tcid_exporter

  # One entry for each hardware that you want to compare:
  # - hardware: amd
  #   path: /srv/ci/amd

# The models that the headline failure rate covers. Unset: all.
# important_models: [bert, llama]

# Alerts link to Grafana if this is set, and otherwise to the exporter's own pages.
# grafana_url: http://localhost:3000
