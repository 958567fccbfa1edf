# The settings that all the thesis's models share.
corpus: demo-cs
language: cs
tokenizer: partial
model:
  dim: 300
training:
  objective: skipgram
  loss: negative
  window: 10
  negative: 10
  sample: 1e-3
  rate: auto  # 0.025, or 0.05 for CBOW
  min_count: 5
  epochs: 2
  threads: auto
  seed: 1
evaluate:  # left out when the corpus is not the demo
  - analogy: {path: demo-cs-analogy}
  - similarity: {path: demo-cs-similarity}
