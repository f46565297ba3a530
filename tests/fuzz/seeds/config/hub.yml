sources:
  - hardware: amd
    hub: {dataset: example/daily_ci, endpoint: "http://127.0.0.1:1", days: 9, timeout: 5s, token_file: token}
history: {labels: {job: tcid, instance: a}}
causes: [{pattern: NCCL, cause: network}]
skip_reasons: [{pattern: nightly, reason: slow}]
known_issues: [{model: bert, test: test_a, link: "https://ci.example/1", expires: 2026-03-01}]
