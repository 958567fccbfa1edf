# Words predict their heads and modifiers in CoNLL-U trees (Levy and Goldberg).
extends: word2vec
corpus: demo-cs-trees
contexts: dependency
training:
  negative: 15
  epochs: 10  # a word has about two contexts, far fewer than in a window
evaluate: []
