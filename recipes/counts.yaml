# The settings that the count models share.
job: counts
corpus: demo-cs
language: cs
tokenizer: partial
model:
  dim: 300
training:
  window: 10
  min_count: 5
evaluate:  # left out when the corpus is not the demo
  - analogy: {path: demo-cs-analogy}
  - similarity: {path: demo-cs-similarity}
