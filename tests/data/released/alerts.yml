# Alert rules for Prometheus. docs/alerts.md has a runbook for each.
#
# The exporter computes the findings, so thresholds belong in its configuration and not here. In every rule:
#   - last_over_time(...[15m]) carries the alert across a restart or a missed scrape;
#   - max by (...) makes one alert of any number of replicas;
#   - no selector has an equality on `job`, so none calls remote read, and the job may have any name.
#
# Links lead to Grafana if the exporter's grafana_url is set, and otherwise to the exporter's own pages.

groups:
  - name: tcid-runs
    rules:
      - alert: TcidFailureRateJump
        expr: max by (job, hardware, suite) (last_over_time(tcid_run_failure_ratio_jump{scope="important"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: The failure rate of the important models has jumped.
          description: >-
            {{ $run := printf "{job=~%q, hardware=%q, suite=%q, scope='important'}[15m]"
            (printf `\Q%s\E` $labels.job) $labels.hardware $labels.suite -}}
            The failure rate of {{ $labels.suite }} on {{ $labels.hardware }} is
            {{ $value | humanizePercentage | reReplaceAll "%" "" }} points above its baseline
            {{- with printf "max(last_over_time(tcid_run_failure_ratio_baseline%s))" $run | query }} of
            {{ . | first | value | humanizePercentage }}{{ end }}
            {{- with printf "max(last_over_time(tcid_run_failure_ratio%s))" $run | query }}, and stands at
            {{ . | first | value | humanizePercentage }}{{ end }}.
          runbook_url: docs/alerts.md#tcidfailureratejump
          # Of several exporters, the link is to one that has this hardware.
          dashboard_url: &run_link >-
            {{ with printf "last_over_time(tcid_exporter_info[15m]) and on (job, instance)
            last_over_time(tcid_run_timestamp_seconds{hardware=%q}[15m]) or last_over_time(tcid_exporter_info[15m])"
            $labels.hardware | query }}{{ $exporter := (first .).Labels }}
            {{- if $exporter.grafana_url }}{{ $exporter.grafana_url }}/d/tcid-triage?var-job={{ urlquery $labels.job }}
            {{- with $labels.suite }}&var-suite={{ urlquery . }}{{ end }}&var-hardware={{ urlquery $labels.hardware }}
            {{- else }}{{ $exporter.external_url }}/{{ end }}{{ end }}

      - alert: TcidMassFailure
        expr: max by (job, hardware, suite) (last_over_time(tcid_run_mass_failure_models[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Many models broke in one run.
          description: >-
            {{ $value }} models broke at once on {{ $labels.hardware }}, in the suite {{ $labels.suite }}.
            Look for one cause that they share.
          runbook_url: docs/alerts.md#tcidmassfailure
          dashboard_url: *run_link

      - alert: TcidRunOverdue
        expr: time() - max by (job, hardware, suite) (last_over_time(tcid_run_due_timestamp_seconds[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A run has not arrived.
          description: >-
            The {{ with $labels.suite }}next run of {{ . }}{{ else }}first run{{ end }} on {{ $labels.hardware }} is
            overdue by {{ $value | humanizeDuration }}.
          runbook_url: docs/alerts.md#tcidrunoverdue
          dashboard_url: *run_link

  # Each of these is there twice: as a warning for important models, and as info for the rest.
  - name: tcid-models
    rules:
      - alert: TcidModelRegression
        expr: |
          max by (job, hardware, suite, model) (last_over_time(tcid_model_regressed_tests[15m])) > 0
          and on (job, model) last_over_time(tcid_important_model[15m])
        labels: {severity: warning}
        annotations: &regression
          summary: Tests of a model began to fail.
          description: >-
            {{ $value }} tests of {{ $labels.model }} began to fail on {{ $labels.hardware }}, and still fail.
          runbook_url: docs/alerts.md#tcidmodelregression
          dashboard_url: &model_link >-
            {{ with printf "last_over_time(tcid_exporter_info[15m]) and on (job, instance)
            last_over_time(tcid_run_timestamp_seconds{hardware=%q}[15m]) or last_over_time(tcid_exporter_info[15m])"
            $labels.hardware | query }}{{ $exporter := (first .).Labels }}
            {{- $model := urlquery $labels.model | reReplaceAll "[+]" "%20" }}
            {{- $hardware := urlquery $labels.hardware | reReplaceAll "[+]" "%20" }}
            {{- if $exporter.grafana_url }}{{ $exporter.grafana_url }}/d/tcid-model?var-job={{ urlquery $labels.job -}}
            &var-suite={{ urlquery $labels.suite }}&var-hardware={{ $hardware }}&var-model={{ $model }}
            {{- else }}{{ $exporter.external_url }}/models/{{ $model }}?suite={{ urlquery $labels.suite -}}
            #{{ $hardware }}{{ end }}{{ end }}
      - alert: TcidModelRegression
        expr: |
          max by (job, hardware, suite, model) (last_over_time(tcid_model_regressed_tests[15m])) > 0
          unless on (job, model) last_over_time(tcid_important_model[15m])
        labels: {severity: info}
        annotations: *regression

      - alert: TcidModelIncomplete
        expr: |
          max by (job, hardware, suite, model, reason) (last_over_time(tcid_model_incomplete[15m]))
          unless on (job, hardware, suite, model) last_over_time(tcid_model_known_issue[15m])
          and on (job, model) last_over_time(tcid_important_model[15m])
        labels: {severity: warning}
        annotations: &incomplete
          summary: A model's job did not run in full.
          description: >-
            The job of {{ $labels.model }} on {{ $labels.hardware }}
            {{ if eq $labels.reason "crashed" }}crashed
            {{- else if eq $labels.reason "missing" }}is missing from the run
            {{- else if eq $labels.reason "empty" }}ran no test
            {{- else if eq $labels.reason "malformed" }}has a malformed result
            {{- else if eq $labels.reason "short" }}has fewer tests than in earlier runs
            {{- else }}has fewer tests than on other hardware{{ end }}, so its counts cannot be trusted.
          runbook_url: docs/alerts.md#tcidmodelincomplete
          dashboard_url: *model_link
      - alert: TcidModelIncomplete
        expr: |
          max by (job, hardware, suite, model, reason) (last_over_time(tcid_model_incomplete[15m]))
          unless on (job, hardware, suite, model) last_over_time(tcid_model_known_issue[15m])
          unless on (job, model) last_over_time(tcid_important_model[15m])
        labels: {severity: info}
        annotations: *incomplete

      - alert: TcidSkipJump
        expr: |
          max by (job, hardware, suite, model) (last_over_time(tcid_model_skip_jump_tests[15m])) > 0
          unless on (job, hardware, suite, model) last_over_time(tcid_model_known_issue[15m])
          and on (job, model) last_over_time(tcid_important_model[15m])
        labels: {severity: warning}
        annotations: &skip_jump
          summary: Tests of a model turned into skips.
          description: >-
            {{ $value }} tests of {{ $labels.model }} that used to run on {{ $labels.hardware }} are skipped.
          runbook_url: docs/alerts.md#tcidskipjump
          dashboard_url: *model_link
      - alert: TcidSkipJump
        expr: |
          max by (job, hardware, suite, model) (last_over_time(tcid_model_skip_jump_tests[15m])) > 0
          unless on (job, hardware, suite, model) last_over_time(tcid_model_known_issue[15m])
          unless on (job, model) last_over_time(tcid_important_model[15m])
        labels: {severity: info}
        annotations: *skip_jump

  - name: tcid-exporter
    rules:
      - alert: TcidDropRejected
        expr: max by (job, source, reason) (last_over_time(tcid_source_rejected_files[15m])) > 0
        # A file that is being copied looks truncated for a while.
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Result files are rejected.
          description: >-
            {{ $value }} {{ if eq $value 1.0 }}file{{ else }}files{{ end }} of the source {{ $labels.source }} cannot be
            used ({{ $labels.reason }}). The last good data is still served.
          runbook_url: docs/alerts.md#tciddroprejected
          dashboard_url: &health_link >-
            {{ with printf "last_over_time(tcid_exporter_info{instance=%q}[7d]) or tcid_exporter_info
            or last_over_time(tcid_exporter_info[7d])" $labels.instance | query }}{{ $exporter := (first .).Labels }}
            {{- if $exporter.grafana_url }}{{ $exporter.grafana_url -}}
            /d/tcid-health?var-job={{ urlquery (or $labels.job $exporter.job) }}
            {{- else }}{{ $exporter.external_url }}/{{ end }}{{ end }}

      - alert: TcidSourceDown
        # One replica that is cut off is enough: its old counts would mix with the others' new ones.
        expr: min by (job, source) (last_over_time(tcid_source_up[15m])) == 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A source cannot be read.
          description: The source {{ $labels.source }} has been unreadable for over 15 minutes. New runs go unseen.
          runbook_url: docs/alerts.md#tcidsourcedown
          dashboard_url: *health_link

      - alert: TcidStoreUnwritable
        expr: min by (job, instance) (last_over_time(tcid_store_up[15m])) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The exporter cannot write its store.
          description: "{{ $labels.instance }} has been unable to store new runs for over 5 minutes. Is its disk full?"
          runbook_url: docs/alerts.md#tcidstoreunwritable
          dashboard_url: *health_link

      - alert: TcidReloadFailed
        expr: min by (job) (last_over_time(tcid_exporter_config_last_reload_successful[15m])) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The exporter refused its new configuration.
          description: An exporter of the job {{ $labels.job }} runs on its old configuration, and would not restart.
          runbook_url: docs/alerts.md#tcidreloadfailed
          dashboard_url: *health_link

      - alert: TcidExporterDown
        # A target is known for an exporter by what it once served. The second line covers there being none at all.
        expr: |
          max by (job, instance) (up == 0 and on (job, instance) last_over_time(tcid_exporter_build_info[7d]))
          or on () absent(tcid_exporter_build_info)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot scrape the exporter.
          description: >-
            {{ with $labels.instance }}{{ . }} has not{{ else }}No exporter has{{ end }} answered for over 5 minutes.
            Its other alerts lapse after 15.
          runbook_url: docs/alerts.md#tcidexporterdown
          dashboard_url: *health_link
