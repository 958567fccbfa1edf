# Vectors whose products fit the logarithms of the counts.
extends: counts
model:
  method: glove
