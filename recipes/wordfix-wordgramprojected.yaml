# wordfix and wordgramprojected, trained apart and then joined.
job: combination
parts: [wordfix, wordgramprojected]
method: concat
training:
  epochs: 1  # for each part, so it counts as two
