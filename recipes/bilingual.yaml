# Two languages in one model, from a text and its translation (Wolf et al.).
extends: word2vec
corpus: demo-parallel-cs
contexts:
  bilingual: {translation: demo-parallel-en, prefix: "en:"}
training: {objective: cbow, window: 5, epochs: 5}
evaluate: []
