# /drops is the folder that TCID_DROPS names. If it has a folder for each hardware, list those instead:
#   - {hardware: amd, path: /drops/amd}
sources:
  - {hardware: default, path: /drops}

grafana_url: http://localhost:3000
