# Compares the models after one epoch, and the projected ones at twice the width.
training:
  epochs: 1
grid:
  variants:
    - word2vec
    - ngramonly
    - ngram
    - wordgramprojected
    - stemfix
    - stemfixprojected
    - wordfix
    - wordfixprojected
    - wordstem
    - wordstemprojected
    - {name: phasewordgram without init_vectors, recipe: phasewordgram, model.architecture.phased.init_vectors: false}
    - {recipe: word2vec, model.dim: 600}
    - {recipe: wordgramprojected, model.dim: 600}
    - {recipe: stemfixprojected, model.dim: 600}
    - {recipe: wordfixprojected, model.dim: 600}
    - {recipe: wordstemprojected, model.dim: 600}
