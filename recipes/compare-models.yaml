# Compares every model and combination at two counted epochs.
grid:
  variants:
    - {name: "word2vec, 1 epoch", recipe: word2vec, training.epochs: 1}
    - word2vec
    - ngramonly
    - ngram
    - wordgram
    - phasewordgram
    - wordgramprojected
    - wordgrambasic
    - wordgramcomplete
    - stemfix
    - separatestemfix
    - phasestemfix
    - stemfixprojected
    - stemfixcomplete
    - wordfix
    - separatewordfix
    - phasewordfix
    - wordfixprojected
    - wordstem
    - separatewordstem
    - phasestemword
    - wordstemprojected
    - ngram-word
    - wordfix-wordgramprojected
    - wordgramprojected-word
    - wordfix-word
