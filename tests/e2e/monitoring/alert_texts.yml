# For `promtool test rules`: what each alert says and links to. test_rules.py runs this, and covers when they fire.
rule_files: [../../../config/alerts.yml]

tests:
  - name: findings, with Grafana
    interval: 1m
    input_series:
      - series: tcid_exporter_info{job="c+i", instance="a", external_url="http://a", grafana_url="https://g/x"}
        values: 1x5
      - series: >-
          tcid_finding{alertname="TcidFailureRateJump", job="c+i", hardware="amd", suite="models",
          severity="warning", incident="i", finding_id="jump", description="Words of jump."}
        values: 1x5
      - series: >-
          tcid_finding{alertname="TcidMassFailure", job="c+i", hardware="amd", suite="models",
          severity="warning", incident="i", finding_id="mass", description="Words of mass."}
        values: 1x5
      - series: >-
          tcid_finding{alertname="TcidModelRegression", job="c+i", hardware="amd", suite="models", model="llama",
          severity="warning", incident="i", finding_id="break", description="Words of break."}
        values: 1x5
      - series: >-
          tcid_finding{alertname="TcidSkipJump", job="c+i", hardware="amd", suite="models", model="a&b c",
          severity="warning", incident="i", finding_id="skips", description="Words of skips."}
        values: 1x5
      - {series: 'tcid_finding{job="another", finding_id="break", description="Other words."}', values: 1x5}
      - {series: 'tcid_run_due_timestamp_seconds{job="c+i", hardware="amd", suite="models"}', values: 60x5}
      - {series: 'tcid_run_due_timestamp_seconds{job="c+i", hardware="tpu"}', values: 0x5}
    alert_rule_test:
      - eval_time: 5m
        alertname: TcidFailureRateJump
        exp_alerts:
          - exp_labels:
              {job: c+i, hardware: amd, suite: models, severity: warning, incident: i, finding_id: jump}
            exp_annotations:
              summary: The failure rate of the important models has jumped.
              description: Words of jump.
              runbook_url: http://a/runbooks#tcidfailureratejump
              page_url: http://a/incidents/i
              dashboard_url: https://g/x/d/tcid-triage?var-job=c%2Bi&var-suite=models&var-hardware=amd
      - eval_time: 5m
        alertname: TcidMassFailure
        exp_alerts:
          - exp_labels:
              {job: c+i, hardware: amd, suite: models, severity: warning, incident: i, finding_id: mass}
            exp_annotations:
              summary: Many models broke in one run.
              description: Words of mass.
              runbook_url: http://a/runbooks#tcidmassfailure
              page_url: http://a/incidents/i
              dashboard_url: https://g/x/d/tcid-triage?var-job=c%2Bi&var-suite=models&var-hardware=amd
      - eval_time: 5m
        alertname: TcidRunOverdue
        exp_alerts:
          - exp_labels: {job: c+i, hardware: amd, suite: models, severity: warning, incident: overdue-amd}
            exp_annotations:
              summary: A run has not arrived.
              description: The next run of models on amd is overdue by 4m 0s.
              runbook_url: http://a/runbooks#tcidrunoverdue
              page_url: http://a/incidents/overdue-amd
              dashboard_url: https://g/x/d/tcid-triage?var-job=c%2Bi&var-suite=models&var-hardware=amd
          - exp_labels: {job: c+i, hardware: tpu, severity: warning, incident: overdue-tpu}
            exp_annotations:
              summary: A run has not arrived.
              description: The first run on tpu is overdue by 5m 0s.
              runbook_url: http://a/runbooks#tcidrunoverdue
              page_url: http://a/incidents/overdue-tpu
              dashboard_url: https://g/x/d/tcid-triage?var-job=c%2Bi&var-hardware=tpu
      - eval_time: 5m
        alertname: TcidModelRegression
        exp_alerts:
          - exp_labels:
              {job: c+i, hardware: amd, suite: models, model: llama, severity: warning, incident: i, finding_id: break}
            exp_annotations:
              summary: Tests of a model began to fail.
              description: Words of break.
              runbook_url: http://a/runbooks#tcidmodelregression
              page_url: http://a/incidents/i
              dashboard_url: https://g/x/d/tcid-model?var-job=c%2Bi&var-suite=models&var-hardware=amd&var-model=llama
      - eval_time: 5m
        alertname: TcidSkipJump
        exp_alerts:
          - exp_labels:
              {job: c+i, hardware: amd, suite: models, model: a&b c, severity: warning, incident: i, finding_id: skips}
            exp_annotations:
              summary: Tests of a model turned into skips.
              description: Words of skips.
              runbook_url: http://a/runbooks#tcidskipjump
              page_url: http://a/incidents/i
              dashboard_url: https://g/x/d/tcid-model?var-job=c%2Bi&var-suite=models&var-hardware=amd&var-model=a%26b%20c

  - name: without Grafana, links lead to the exporter that has the hardware, even while it restarts
    interval: 1m
    input_series:
      - series: tcid_exporter_info{job="ci", instance="a", external_url="http://a", runbook_url="https://wiki/ci"}
        values: 1x5
      - {series: 'tcid_exporter_info{job="ci", instance="b", external_url="http://b/tcid"}', values: 1 1 stale}
      - {series: 'tcid_run_timestamp_seconds{job="ci", instance="a", hardware="amd"}', values: 0x5}
      - {series: 'tcid_run_timestamp_seconds{job="ci", instance="b", hardware="mi \"3\""}', values: 0 0 stale}
      - series: >-
          tcid_finding{alertname="TcidModelIncomplete", job="ci", hardware="mi \"3\"", suite="a b", model="x/y#1 +",
          severity="warning", incident="i", finding_id="short", description="Words of short."}
        values: 1 1 stale
      - series: >-
          tcid_finding{alertname="TcidMassFailure", job="ci", hardware="amd", suite="tests",
          severity="warning", incident="i", finding_id="mass", description="Words of mass."}
        values: 1x5
      - series: >-
          tcid_finding{alertname="TcidSkipJump", job="ci", hardware="amd", suite="tests", model="..",
          severity="warning", incident="i", finding_id="dots", description="Words of dots."}
        values: 1x5
    alert_rule_test:
      - eval_time: 5m
        alertname: TcidModelIncomplete
        exp_alerts:
          - exp_labels:
              {job: ci, hardware: mi "3", suite: a b, model: "x/y#1 +", severity: warning, incident: i, finding_id: short}
            exp_annotations:
              summary: A model's job did not run in full.
              description: Words of short.
              runbook_url: https://wiki/ci#tcidmodelincomplete
              page_url: http://b/tcid/incidents/i
              dashboard_url: http://b/tcid/models/x%2Fy%231%20%2B?suite=a+b#mi%20%223%22
      - eval_time: 5m
        alertname: TcidMassFailure
        exp_alerts:
          - exp_labels:
              {job: ci, hardware: amd, suite: tests, severity: warning, incident: i, finding_id: mass}
            exp_annotations:
              summary: Many models broke in one run.
              description: Words of mass.
              runbook_url: https://wiki/ci#tcidmassfailure
              page_url: http://a/incidents/i
              dashboard_url: http://a/
      - eval_time: 5m
        alertname: TcidSkipJump
        exp_alerts:
          - exp_labels:
              {job: ci, hardware: amd, suite: tests, model: .., severity: warning, incident: i, finding_id: dots}
            exp_annotations:
              summary: Tests of a model turned into skips.
              description: Words of dots.
              runbook_url: https://wiki/ci#tcidskipjump
              page_url: http://a/incidents/i
              dashboard_url: http://a/models/?name=..&suite=tests#amd

  - name: the exporter's own health
    interval: 1m
    input_series:
      - {series: 'tcid_exporter_info{job="ci", instance="a", external_url="a", grafana_url="http://g"}', values: 1x20}
      - {series: 'tcid_exporter_info{job="ci", instance="b", external_url="http://b"}', values: 1 stale}
      - {series: 'tcid_exporter_build_info{job="ci", instance="b"}', values: 1 stale}
      - {series: 'up{job="ci", instance="b"}', values: 1 0x19}
      - {series: 'tcid_source_rejected_files{job="ci", instance="a", source="amd", reason="truncated"}', values: 1x20}
      - {series: 'tcid_uploads_total{job="ci", instance="a", source="upload", code="401"}', values: 0 0 2x18}
      - {series: 'tcid_uploads_total{job="ci", instance="a", source="upload", code="201"}', values: 0+1x20}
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
              runbook_url: a/runbooks#tciddroprejected
              dashboard_url: http://g/d/tcid-health?var-job=ci
          - exp_labels: {job: ci, source: upload, reason: wrong_token, severity: warning}
            exp_annotations:
              summary: Result files are rejected.
              description: 2 files of the source upload cannot be used (wrong_token). The last good data is still served.
              runbook_url: a/runbooks#tciddroprejected
              dashboard_url: http://g/d/tcid-health?var-job=ci
      - eval_time: 20m
        alertname: TcidSourceDown
        exp_alerts:
          - exp_labels: {job: ci, source: amd, severity: warning}
            exp_annotations:
              summary: A source cannot be read.
              description: The source amd has been unreadable for over 15 minutes. New runs go unseen.
              runbook_url: a/runbooks#tcidsourcedown
              dashboard_url: http://g/d/tcid-health?var-job=ci
      - eval_time: 20m
        alertname: TcidStoreUnwritable
        exp_alerts:
          - exp_labels: {job: ci, instance: a, severity: critical}
            exp_annotations:
              summary: The exporter cannot write its store.
              description: a has been unable to store new runs for over 5 minutes. Is its disk full?
              runbook_url: a/runbooks#tcidstoreunwritable
              dashboard_url: http://g/d/tcid-health?var-job=ci
      - eval_time: 20m
        alertname: TcidReloadFailed
        exp_alerts:
          - exp_labels: {job: ci, severity: warning}
            exp_annotations:
              summary: The exporter refused its new configuration.
              description: An exporter of the job ci runs on its old configuration, and would not restart.
              runbook_url: a/runbooks#tcidreloadfailed
              dashboard_url: http://g/d/tcid-health?var-job=ci
      - eval_time: 20m
        alertname: TcidExporterDown
        exp_alerts:
          - exp_labels: {job: ci, instance: b, severity: critical}
            exp_annotations:
              summary: Prometheus cannot scrape the exporter.
              description: b has not answered for over 5 minutes. Its other alerts lapse after 15. Prometheus's targets
                page gives the scrape error, and the exporter's last log line says why it ended.
              runbook_url: a/runbooks#tcidexporterdown
              dashboard_url: http://b/
