# Draws the main models' learning curves.
training:
  curve_points: 10
grid:
  variants:
    - word2vec
    - ngramonly
    - ngram
    - wordgram
    - phasewordgram
    - wordgramprojected
    - wordfix
    - stemfixprojected
    - wordstemprojected
