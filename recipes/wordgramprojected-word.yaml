# wordgramprojected and word2vec, trained apart and then joined.
job: combination
parts: [wordgramprojected, word2vec]
method: concat
training:
  epochs: 1  # for each part, so it counts as two
