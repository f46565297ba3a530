# The transformers daily CI, read straight from the Hub. See docs/transformers.md.
# For a private dataset, or the higher rate limit of an account, set HF_TOKEN.

# The list that the CI itself calls important. There it has speech_t5, but the folder is speecht5.
important_models:
  - auto
  - bert
  - gpt2
  - t5
  - modernbert
  - vit
  - clip
  - detr
  - table_transformer
  - got_ocr2
  - whisper
  - wav2vec2
  - qwen2_audio
  - speecht5
  - csm
  - llama
  - gemma3
  - qwen2
  - mistral3
  - qwen2_5_vl
  - llava
  - smolvlm
  - internvl
  - gemma3n
  - gpt_oss
  - qwen2_5_omni
  - pi0

scan_interval: 2m

repository_url: https://github.com/huggingface/transformers

sources:
  - hardware: nvidia
    layout: date  # Its runs/ folders hold manual and branch runs.
    hub:
      dataset: hf-internal-testing/transformers_daily_ci
      days: 90

  - hardware: amd
    layout: runs
    hub:
      dataset: optimum-amd/transformers_daily_ci
      days: 90

known_issues:
  - model: fixtures  # This folder has no tests, but the CI runs it all the same.
