important_models: [auto, bert]
scan_interval: 30s
retention: 400d
limits: {file_size: 64MiB, files_per_scan: 100}
findings: {jump_ratio: 0.5%, baseline_runs: 7}
sources:
  - {hardware: nvidia, path: drops, wait: 1h30m, suites: [models], layout: date}
  - path: nightly
    pattern: '(?P<date>[^/]+)/(?P<hardware>[^/]+)/.*'
