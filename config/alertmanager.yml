# An example for Alertmanager 0.24 or later. Each incident gets one message when it starts, and trouble with the exporter
# itself goes to its operators. Put your own addresses in place of these, and keep the kinds of receiver that you use.
route:
  receiver: operators
  group_by: [alertname]
  routes:
    - receiver: triage
      matchers:
        - alertname =~ "Tcid(FailureRateJump|MassFailure|RunOverdue|ModelRegression|ModelIncomplete|SkipJump)"
        # To hear of important models only, add:
        # - severity !~ "info|low"
      group_by: [job, branch, incident]
      group_wait: 2m
      # If the incident has reached more models or hardware by then, one more message follows after a day.
      group_interval: 24h
      # A reminder of what is still open. Alertmanager forgets what it has sent after five days.
      repeat_interval: 120h
      # To hold messages overnight, put the next two lines in place of group_interval above, and add the first one to
      # each route below. Then take the comment marks off time_intervals.
      # mute_time_intervals: [night]
      # group_interval: 30m
      routes:
        # A hardware keeps the same incident each time that it is overdue.
        - matchers: [alertname = "TcidRunOverdue"]
          group_interval: 5m
        # The `owner` label comes from the exporter's `owners` or CODEOWNERS. Add a route like this for each team.
        - receiver: example-team
          matchers: [owner = "example-team"]

# time_intervals:
#   # In UTC. End it when the last of your nightly runs is usually in.
#   - name: night
#     time_intervals:
#       - times: [{start_time: "00:00", end_time: "08:00"}]

# A mass failure's message covers the jump that it causes, and its regressions, except those that have another owner.
inhibit_rules:
  - source_matchers: [alertname = "TcidMassFailure"]
    target_matchers: [alertname =~ "Tcid(FailureRateJump|ModelRegression)"]
    equal: [job, branch, incident, owner]

receivers:
  - name: triage
    # An alert also ends when its tests are skipped or removed, or have failed for long. So "resolved" is not sent:
    # /api/v1/incidents?state=closed says how failing tests ended.
    webhook_configs:
      - {url: "http://127.0.0.1:5001/triage", send_resolved: false}
    # Slack, or anything that takes its incoming webhooks.
    slack_configs:
      - api_url: http://127.0.0.1:5002/triage
        title: &title >-
          {{ len .Alerts.Firing }} CI {{ if eq (len .Alerts.Firing) 1 }}alert{{ else }}alerts{{ end }}
        # Without this, the underscores and stars in a test's name would be read as formatting.
        mrkdwn_in: [fallback]
        # The first three alerts.
        text: &text |-
          Incident {{ .GroupLabels.incident | html }} (<{{ (index .Alerts.Firing 0).Annotations.runbook_url }}|runbook>)
          {{ range $number, $_ := .Alerts.Firing }}{{ if lt $number 3 -}}
          • {{ .Annotations.description | reReplaceAll "&" "&amp;" | reReplaceAll "<" "&lt;" | reReplaceAll ">" "&gt;" }}
          {{- with .Labels.owner }} Owner: {{ . | html }}.{{ end }} <{{ .Annotations.page_url }}|Details>
          {{ end }}{{ end }}
          {{- if gt (len .Alerts.Firing) 3 }}• and {{ len (slice .Alerts.Firing 3) }} more{{ end }}
  - name: example-team
    slack_configs:
      - {api_url: "http://127.0.0.1:5002/example-team", title: *title, text: *text, mrkdwn_in: [fallback]}
  - name: operators
    webhook_configs:
      - url: http://127.0.0.1:5001/operators
