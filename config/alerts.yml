# Alert rules for Prometheus. docs/runbooks.md says what to do about each.
#
# The exporter decides when a finding holds, and what its alert says. These rules only select tcid_finding, so thresholds,
# known issues and owners belong in the exporter's configuration. In every rule:
#   - last_over_time(...[15m]) carries the alert across a restart or a missed scrape. For a finding it applies only while
#     no exporter is serving that hardware's findings, so a finding that ends resolves at once;
#   - max by (...) makes one alert of any number of replicas. Series of the default branch have no `branch`;
#   - no selector has an equality on `job`, so none calls remote read, and the job may have any name.
# In a template, a label that may be missing is written `or $labels.NAME ""`, because vmalert would print it as nil.
#
# page_url leads to the incident's page. dashboard_url leads to Grafana if the exporter's grafana_url is set, and
# otherwise to the exporter's own pages.

groups:
  - name: tcid-runs
    rules:
      - alert: TcidFailureRateJump
        expr: |
          max by (job, alertname, severity, hardware, suite, branch, model, reason, owner, incident, finding_id) (
            tcid_finding{alertname="TcidFailureRateJump"}
            or last_over_time(tcid_finding{alertname="TcidFailureRateJump"}[15m])
            unless on (job, hardware, suite, branch) tcid_run_findings_pending == 0
          )
        annotations:
          summary: The failure rate of the important models has jumped.
          description: &description >-
            {{ $finding := printf "tcid_finding{job=~%q, finding_id=%q}" (printf `\Q%s\E` $labels.job) $labels.finding_id }}
            {{- with printf "%s or last_over_time(%s[15m])" $finding $finding | query }}
            {{- . | first | label "description" }}{{ end }}
          runbook_url: &runbook >-
            {{ with query "tcid_exporter_info or last_over_time(tcid_exporter_info[7d])" }}{{ $it := (first .).Labels }}
            {{- or $it.runbook_url (print $it.external_url "/runbooks") }}{{ end }}#{{ toLower $labels.alertname }}
          # Of several exporters, the links are to one that has this hardware.
          page_url: &incident_page >-
            {{ with printf "last_over_time(tcid_exporter_info[15m]) and on (job, instance)
            last_over_time(tcid_run_timestamp_seconds{hardware=%q}[15m]) or last_over_time(tcid_exporter_info[15m])"
            $labels.hardware | query }}{{ $exporter := (first .).Labels }}
            {{- $incident := or $labels.incident (print "overdue-" $labels.hardware) }}
            {{- $exporter.external_url }}/incidents/{{ urlquery $incident | reReplaceAll "[+]" "%20" }}
            {{- with $labels.branch }}?branch={{ urlquery . }}{{ end }}{{ end }}
          dashboard_url: &run_link >-
            {{ with printf "last_over_time(tcid_exporter_info[15m]) and on (job, instance)
            last_over_time(tcid_run_timestamp_seconds{hardware=%q}[15m]) or last_over_time(tcid_exporter_info[15m])"
            $labels.hardware | query }}{{ $exporter := (first .).Labels }}
            {{- if $exporter.grafana_url }}{{ $exporter.grafana_url }}/d/tcid-triage?var-job={{ urlquery $labels.job }}
            {{- with $labels.suite }}&var-suite={{ urlquery . }}{{ end }}&var-hardware={{ urlquery $labels.hardware }}
            {{- with $labels.branch }}&var-branch={{ urlquery . }}{{ end }}
            {{- else }}{{ $exporter.external_url }}/{{ with $labels.branch }}?branch={{ urlquery . }}{{ end }}
            {{- end }}{{ end }}

      - alert: TcidMassFailure
        expr: |
          max by (job, alertname, severity, hardware, suite, branch, model, reason, owner, incident, finding_id) (
            tcid_finding{alertname="TcidMassFailure"}
            or last_over_time(tcid_finding{alertname="TcidMassFailure"}[15m])
            unless on (job, hardware, suite, branch) tcid_run_findings_pending == 0
          )
        annotations:
          summary: Many models broke in one run.
          description: *description
          runbook_url: *runbook
          page_url: *incident_page
          dashboard_url: *run_link

      # The exporter gives the time, and Prometheus watches the clock.
      - alert: TcidRunOverdue
        expr: |
          time() - max by (job, hardware, suite, branch) (
            tcid_run_due_timestamp_seconds
            or last_over_time(tcid_run_due_timestamp_seconds[15m])
            unless on (job, hardware, suite, branch) tcid_run_timestamp_seconds
          ) > 0
        labels: {severity: warning, incident: "overdue-{{ $labels.hardware }}"}
        annotations:
          summary: A run has not arrived.
          description: >-
            The {{ with $labels.suite }}next run of {{ . }}{{ else }}first run{{ end }} on {{ $labels.hardware }}
            {{- with $labels.branch }}, branch {{ . }},{{ end }} is overdue by {{ $value | humanizeDuration }}.
          runbook_url: >-
            {{ with query "tcid_exporter_info or last_over_time(tcid_exporter_info[7d])" }}{{ $it := (first .).Labels }}
            {{- or $it.runbook_url (print $it.external_url "/runbooks") }}{{ end }}#tcidrunoverdue
          page_url: *incident_page
          dashboard_url: *run_link

  # The severity is warning for important models, and info for the rest.
  - name: tcid-models
    rules:
      - alert: TcidModelRegression
        expr: |
          max by (job, alertname, severity, hardware, suite, branch, model, reason, owner, incident, finding_id) (
            tcid_finding{alertname="TcidModelRegression"}
            or last_over_time(tcid_finding{alertname="TcidModelRegression"}[15m])
            unless on (job, hardware, suite, branch) tcid_run_findings_pending == 0
          )
        annotations:
          summary: Tests of a model began to fail.
          description: *description
          runbook_url: *runbook
          page_url: *incident_page
          # A browser would drop a model called "." or ".." from a path, so those two go in the query.
          dashboard_url: &model_link >-
            {{ with printf "last_over_time(tcid_exporter_info[15m]) and on (job, instance)
            last_over_time(tcid_run_timestamp_seconds{hardware=%q}[15m]) or last_over_time(tcid_exporter_info[15m])"
            $labels.hardware | query }}{{ $exporter := (first .).Labels }}
            {{- $model := urlquery (or $labels.model "") | reReplaceAll "[+]" "%20" }}
            {{- $hardware := urlquery $labels.hardware | reReplaceAll "[+]" "%20" }}
            {{- $page := "?" }}{{ if match "^[.][.]?$" $model }}{{ $page = print "models/?name=" $model "&" }}
            {{- else if $model }}{{ $page = print "models/" $model "?" }}{{ end }}
            {{- if and $exporter.grafana_url $model }}{{ $exporter.grafana_url -}}
            /d/tcid-model?var-job={{ urlquery $labels.job -}}
            &var-suite={{ urlquery $labels.suite }}&var-hardware={{ $hardware }}&var-model={{ $model }}
            {{- with $labels.branch }}&var-branch={{ urlquery . }}{{ end }}
            {{- else }}{{ $exporter.external_url }}/{{ $page }}suite={{ urlquery $labels.suite }}
            {{- with $labels.branch }}&branch={{ urlquery . }}{{ end }}#{{ $hardware }}{{ end }}{{ end }}

      - alert: TcidModelIncomplete
        expr: |
          max by (job, alertname, severity, hardware, suite, branch, model, reason, owner, incident, finding_id) (
            tcid_finding{alertname="TcidModelIncomplete"}
            or last_over_time(tcid_finding{alertname="TcidModelIncomplete"}[15m])
            unless on (job, hardware, suite, branch) tcid_run_findings_pending == 0
          )
        annotations:
          summary: A model's job did not run in full.
          description: *description
          runbook_url: *runbook
          page_url: *incident_page
          dashboard_url: *model_link

      - alert: TcidSkipJump
        expr: |
          max by (job, alertname, severity, hardware, suite, branch, model, reason, owner, incident, finding_id) (
            tcid_finding{alertname="TcidSkipJump"}
            or last_over_time(tcid_finding{alertname="TcidSkipJump"}[15m])
            unless on (job, hardware, suite, branch) tcid_run_findings_pending == 0
          )
        annotations:
          summary: Tests of a model turned into skips.
          description: *description
          runbook_url: *runbook
          page_url: *incident_page
          dashboard_url: *model_link

  - name: tcid-exporter
    rules:
      - alert: TcidDropRejected
        # A refused upload counts among the rejected files, unless its token was wrong.
        expr: |
          max by (job, source, reason) (
            last_over_time(tcid_source_rejected_files[15m])
            or label_replace(round(increase(tcid_uploads_total{code="401"}[1h])), "reason", "wrong_token", "", "")
          ) > 0
        # A file that is being copied looks truncated for a while.
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Result files are rejected.
          description: >-
            {{ $value }} {{ if eq $value 1.0 }}file{{ else }}files{{ end }} of the source {{ $labels.source }} cannot be
            used ({{ $labels.reason }}). The last good data is still served.
          runbook_url: >-
            {{ with query "tcid_exporter_info or last_over_time(tcid_exporter_info[7d])" }}{{ $it := (first .).Labels }}
            {{- or $it.runbook_url (print $it.external_url "/runbooks") }}{{ end }}#tciddroprejected
          dashboard_url: &health_link >-
            {{ with printf "last_over_time(tcid_exporter_info{instance=%q}[7d]) or tcid_exporter_info
            or last_over_time(tcid_exporter_info[7d])" (or $labels.instance "") | query }}
            {{- $exporter := (first .).Labels }}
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
          runbook_url: >-
            {{ with query "tcid_exporter_info or last_over_time(tcid_exporter_info[7d])" }}{{ $it := (first .).Labels }}
            {{- or $it.runbook_url (print $it.external_url "/runbooks") }}{{ end }}#tcidsourcedown
          dashboard_url: *health_link

      - alert: TcidStoreUnwritable
        expr: min by (job, instance) (last_over_time(tcid_store_up[15m])) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The exporter cannot write its store.
          description: "{{ $labels.instance }} has been unable to store new runs for over 5 minutes. Is its disk full?"
          runbook_url: >-
            {{ with query "tcid_exporter_info or last_over_time(tcid_exporter_info[7d])" }}{{ $it := (first .).Labels }}
            {{- or $it.runbook_url (print $it.external_url "/runbooks") }}{{ end }}#tcidstoreunwritable
          dashboard_url: *health_link

      - alert: TcidReloadFailed
        expr: min by (job) (last_over_time(tcid_exporter_config_last_reload_successful[15m])) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The exporter refused its new configuration.
          description: An exporter of the job {{ $labels.job }} runs on its old configuration, and would not restart.
          runbook_url: >-
            {{ with query "tcid_exporter_info or last_over_time(tcid_exporter_info[7d])" }}{{ $it := (first .).Labels }}
            {{- or $it.runbook_url (print $it.external_url "/runbooks") }}{{ end }}#tcidreloadfailed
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
            Its other alerts lapse after 15. Prometheus's targets page gives the scrape error, and the exporter's last log
            line says why it ended.
          runbook_url: >-
            {{ with query "tcid_exporter_info or last_over_time(tcid_exporter_info[7d])" }}{{ $it := (first .).Labels }}
            {{- or $it.runbook_url (print $it.external_url "/runbooks") }}{{ end }}#tcidexporterdown
          dashboard_url: *health_link
