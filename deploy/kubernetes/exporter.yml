# /drops is the claim tcid-drops. If it has a folder for each hardware, list those instead:
#   - {hardware: amd, path: /drops/amd}
sources:
  - {hardware: default, path: /drops}
