# Fits a stemmer alone, with no vectors.
job: stemming
corpus: demo-cs
language: cs
stemmer: hps
