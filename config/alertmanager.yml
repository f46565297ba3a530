# An example for Alertmanager 0.24 or later: what the night's runs found arrives as one message in the morning, and
# trouble with the exporter itself arrives at once. Put your own receivers in place of the two webhooks.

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
      group_by: [job]
      group_wait: 5m
      group_interval: 30m
      repeat_interval: 24h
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
  - name: operators
    webhook_configs:
      - url: http://127.0.0.1:5001/operators
