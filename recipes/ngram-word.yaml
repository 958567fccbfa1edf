# ngram and word2vec, trained apart and then joined.
job: combination
parts: [ngram, word2vec]
method: concat
training:
  epochs: 1  # for each part, so it counts as two
