# For `promtool test rules`: what each alert says and links to. test_rules.py runs this, and covers when they fire.
rule_files: [../../config/alerts.yml]

tests:
  - name: findings, with Grafana
    interval: 1m
    input_series:
      - series: tcid_exporter_info{job="c+i", instance="a", external_url="http://a", grafana_url="https://g/x"}
        values: 1x5
      - {series: 'tcid_important_model{job="c+i", model="llama"}', values: 1x5}
      - series: tcid_run_failure_ratio{job="c+i", hardware="amd", suite="models", scope="important"}
        values: 0.04x5
      - series: tcid_run_failure_ratio_baseline{job="c+i", hardware="amd", suite="models", scope="important"}
        values: 0.015x5
      - series: tcid_run_failure_ratio_jump{job="c+i", hardware="amd", suite="models", scope="important"}
        values: 0.025x5
      - {series: 'tcid_run_mass_failure_models{job="c+i", hardware="amd", suite="models"}', values: 31x5}
      - {series: 'tcid_run_due_timestamp_seconds{job="c+i", hardware="amd", suite="models"}', values: 60x5}
      - {series: 'tcid_run_due_timestamp_seconds{job="c+i", hardware="tpu"}', values: 0x5}
      - {series: 'tcid_model_regressed_tests{job="c+i", hardware="amd", suite="models", model="llama"}', values: 4x5}
      - {series: 'tcid_model_skip_jump_tests{job="c+i", hardware="amd", suite="models", model="a&b c"}', values: 50x5}
    alert_rule_test:
      - eval_time: 5m
        alertname: TcidFailureRateJump
        exp_alerts:
          - exp_labels: {job: c+i, hardware: amd, suite: models, severity: warning}
            exp_annotations:
              summary: The failure rate of the important models has jumped.
              description: The failure rate of models on amd is 2.5 points above its baseline of 1.5%, and stands at 4%.
              runbook_url: docs/alerts.md#tcidfailureratejump
              dashboard_url: https://g/x/d/tcid-triage?var-job=c%2Bi&var-suite=models&var-hardware=amd
      - eval_time: 5m
        alertname: TcidMassFailure
        exp_alerts:
          - exp_labels: {job: c+i, hardware: amd, suite: models, severity: warning}
            exp_annotations:
              summary: Many models broke in one run.
              description: 31 models broke at once on amd, in the suite models. Look for one cause that they share.
              runbook_url: docs/alerts.md#tcidmassfailure
              dashboard_url: https://g/x/d/tcid-triage?var-job=c%2Bi&var-suite=models&var-hardware=amd
      - eval_time: 5m
        alertname: TcidRunOverdue
        exp_alerts:
          - exp_labels: {job: c+i, hardware: amd, suite: models, severity: warning}
            exp_annotations:
              summary: A run has not arrived.
              description: The next run of models on amd is overdue by 4m 0s.
              runbook_url: docs/alerts.md#tcidrunoverdue
              dashboard_url: https://g/x/d/tcid-triage?var-job=c%2Bi&var-suite=models&var-hardware=amd
          - exp_labels: {job: c+i, hardware: tpu, severity: warning}
            exp_annotations:
              summary: A run has not arrived.
              description: The first run on tpu is overdue by 5m 0s.
              runbook_url: docs/alerts.md#tcidrunoverdue
              dashboard_url: https://g/x/d/tcid-triage?var-job=c%2Bi&var-hardware=tpu
      - eval_time: 5m
        alertname: TcidModelRegression
        exp_alerts:
          - exp_labels: {job: c+i, hardware: amd, suite: models, model: llama, severity: warning}
            exp_annotations:
              summary: Tests of a model began to fail.
              description: 4 tests of llama began to fail on amd, and still fail.
              runbook_url: docs/alerts.md#tcidmodelregression
              dashboard_url: https://g/x/d/tcid-model?var-job=c%2Bi&var-suite=models&var-hardware=amd&var-model=llama
      - eval_time: 5m
        alertname: TcidSkipJump
        exp_alerts:
          - exp_labels: {job: c+i, hardware: amd, suite: models, model: a&b c, severity: info}
            exp_annotations:
              summary: Tests of a model turned into skips.
              description: 50 tests of a&b c that used to run on amd are skipped.
              runbook_url: docs/alerts.md#tcidskipjump
              dashboard_url:
                https://g/x/d/tcid-model?var-job=c%2Bi&var-suite=models&var-hardware=amd&var-model=a%26b%20c

  - name: without Grafana, links lead to the exporter that has the hardware, even while it restarts
    interval: 1m
    input_series:
      - {series: 'tcid_exporter_info{job="ci", instance="a", external_url="http://a"}', values: 1x5}
      - {series: 'tcid_exporter_info{job="ci", instance="b", external_url="http://b/tcid"}', values: 1 1 stale}
      - {series: 'tcid_run_timestamp_seconds{job="ci", instance="a", hardware="amd"}', values: 0x5}
      - {series: 'tcid_run_timestamp_seconds{job="ci", instance="b", hardware="mi \"3\""}', values: 0 0 stale}
      - series: tcid_model_incomplete{job="ci", hardware="mi \"3\"", suite="a b", model="x/y#1 +", reason="short"}
        values: 1 1 stale
      - {series: 'tcid_run_mass_failure_models{job="ci", hardware="amd", suite="tests"}', values: 7x5}
    alert_rule_test:
      - eval_time: 5m
        alertname: TcidModelIncomplete
        exp_alerts:
          - exp_labels: {job: ci, hardware: mi "3", suite: a b, model: "x/y#1 +", reason: short, severity: info}
            exp_annotations:
              summary: A model's job did not run in full.
              description: 'The job of x/y#1 + on mi "3" has fewer tests than in earlier runs, so its counts cannot be
                trusted.'
              runbook_url: docs/alerts.md#tcidmodelincomplete
              dashboard_url: http://b/tcid/models/x%2Fy%231%20%2B?suite=a+b#mi%20%223%22
      - eval_time: 5m
        alertname: TcidMassFailure
        exp_alerts:
          - exp_labels: {job: ci, hardware: amd, suite: tests, severity: warning}
            exp_annotations:
              summary: Many models broke in one run.
              description: 7 models broke at once on amd, in the suite tests. Look for one cause that they share.
              runbook_url: docs/alerts.md#tcidmassfailure
              dashboard_url: http://a/

  - name: the exporter's own health
    interval: 1m
    input_series:
      - {series: 'tcid_exporter_info{job="ci", instance="a", external_url="x", grafana_url="http://g"}', values: 1x20}
      - {series: 'tcid_exporter_info{job="ci", instance="b", external_url="http://b"}', values: 1 stale}
      - {series: 'tcid_exporter_build_info{job="ci", instance="b"}', values: 1 stale}
      - {series: 'up{job="ci", instance="b"}', values: 1 0x19}
      - {series: 'tcid_source_rejected_files{job="ci", instance="a", source="amd", reason="truncated"}', values: 1x20}
      - {series: 'tcid_source_up{job="ci", instance="a", source="amd"}', values: 0x20}
      - {series: 'tcid_store_up{job="ci", instance="a"}', values: 0x20}
      - {series: 'tcid_exporter_config_last_reload_successful{job="ci", instance="a"}', values: 0x20}
    alert_rule_test:
      - eval_time: 20m
        alertname: TcidDropRejected
        exp_alerts:
          - exp_labels: {job: ci, source: amd, reason: truncated, severity: warning}
            exp_annotations:
              summary: Result files are rejected.
              description: 1 file of the source amd cannot be used (truncated). The last good data is still served.
              runbook_url: docs/alerts.md#tciddroprejected
              dashboard_url: http://g/d/tcid-health?var-job=ci
      - eval_time: 20m
        alertname: TcidSourceDown
        exp_alerts:
          - exp_labels: {job: ci, source: amd, severity: warning}
            exp_annotations:
              summary: A source cannot be read.
              description: The source amd has been unreadable for over 15 minutes. New runs go unseen.
              runbook_url: docs/alerts.md#tcidsourcedown
              dashboard_url: http://g/d/tcid-health?var-job=ci
      - eval_time: 20m
        alertname: TcidStoreUnwritable
        exp_alerts:
          - exp_labels: {job: ci, instance: a, severity: critical}
            exp_annotations:
              summary: The exporter cannot write its store.
              description: a has been unable to store new runs for over 5 minutes. Is its disk full?
              runbook_url: docs/alerts.md#tcidstoreunwritable
              dashboard_url: http://g/d/tcid-health?var-job=ci
      - eval_time: 20m
        alertname: TcidReloadFailed
        exp_alerts:
          - exp_labels: {job: ci, severity: warning}
            exp_annotations:
              summary: The exporter refused its new configuration.
              description: An exporter of the job ci runs on its old configuration, and would not restart.
              runbook_url: docs/alerts.md#tcidreloadfailed
              dashboard_url: http://g/d/tcid-health?var-job=ci
      - eval_time: 20m
        alertname: TcidExporterDown
        exp_alerts:
          - exp_labels: {job: ci, instance: b, severity: critical}
            exp_annotations:
              summary: Prometheus cannot scrape the exporter.
              description: b has not answered for over 5 minutes. Its other alerts lapse after 15.
              runbook_url: docs/alerts.md#tcidexporterdown
              dashboard_url: http://b/
