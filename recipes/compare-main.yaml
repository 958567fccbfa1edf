# Compares the models and combinations that the thesis took on to its large corpora.
grid:
  variants:
    - {name: "word2vec, 1 epoch", recipe: word2vec, training.epochs: 1}
    - word2vec
    - ngramonly
    - ngram
    - wordgram
    - phasewordgram
    - wordgramprojected
    - wordfix
    - separatestemfix
    - stemfixprojected
    - wordstemprojected
    - ngram-word
    - wordfix-wordgramprojected
