# CBOW in which a word also predicts its related words, from PPDB or WordNet (Yu and Dredze).
extends: word2vec
contexts:
  rcm: {path: demo-cs-related, phases: [joint]}
training: {objective: cbow, window: 5, negative: 5}
