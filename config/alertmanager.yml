# An example for Alertmanager 0.24 or later: what the night's runs found arrives as one message in the morning, and
# trouble with the exporter itself arrives at once. Put your own addresses in place of these, and keep the kinds of
# receiver that you use.

route:
  receiver: operators
  group_by: [alertname]
  routes:
    - receiver: triage
      matchers:
        - alertname =~ "Tcid(FailureRateJump|MassFailure|RunOverdue|ModelRegression|ModelIncomplete|SkipJump)"
        # To hear of important models only, add:
        # - severity != "info"
      # One group, and so one message, for every hardware, model and kind of finding.
      # For a message for each incident instead, use [job, incident].
      group_by: [job]
      group_wait: 5m
      group_interval: 30m
      repeat_interval: 24h
      mute_time_intervals: [night]
      routes:
        # The `owner` label comes from `owners` in the exporter's configuration. Add a route like this for each team.
        - receiver: example-team
          matchers: [owner = "example-team"]
          mute_time_intervals: [night]

time_intervals:
  # In UTC. End it when the last of your nightly runs is usually in.
  - name: night
    time_intervals:
      - times: [{start_time: "00:00", end_time: "08:00"}]

receivers:
  - name: triage
    webhook_configs:
      - url: http://127.0.0.1:5001/triage
    # Slack, or anything that takes its incoming webhooks.
    slack_configs:
      - api_url: http://127.0.0.1:5002/triage
        title: &title >-
          {{ len .Alerts.Firing }} CI {{ if eq (len .Alerts.Firing) 1 }}alert{{ else }}alerts{{ end }}
        # Without this, the underscores and stars in a test's name would be read as formatting.
        mrkdwn_in: [fallback]
        # A paragraph for each incident, with its first three alerts. Templates cannot add, so $seen lists the incidents
        # that have been written, and $count grows by a letter for each alert.
        text: &text |-
          {{ $seen := "" }}{{ range $first := .Alerts.Firing }}
          {{- $key := printf "\n%s\n" $first.Labels.incident }}
          {{- if not (match (printf `\Q%s\E` $key) $seen) }}{{ $seen = print $seen $key }}{{ $count := "" -}}
          Incident {{ $first.Labels.incident | html }} (<{{ $first.Annotations.runbook_url }}|runbook>)
          {{ range $.Alerts.Firing }}{{ if eq .Labels.incident $first.Labels.incident }}
          {{- $count = print $count "x" }}{{ if le (len $count) 3 -}}
          • {{ .Annotations.description | reReplaceAll "&" "&amp;" | reReplaceAll "<" "&lt;" | reReplaceAll ">" "&gt;" }}
          {{- with .Labels.owner }} Owner: {{ . | html }}.{{ end }} <{{ .Annotations.page_url }}|Details>
          {{ end }}{{ end }}{{ end }}
          {{- if gt (len $count) 3 }}• and {{ len (slice $count 3) }} more
          {{ end }}
          {{ end }}{{ end }}
  - name: example-team
    slack_configs:
      - {api_url: "http://127.0.0.1:5002/example-team", title: *title, text: *text, mrkdwn_in: [fallback]}
  - name: operators
    webhook_configs:
      - url: http://127.0.0.1:5001/operators
