# Vectors of a tagger's features that hold across domains (Yang and Eisenstein). Each --corpus is a domain.
extends: thesis
contexts: fema
model:
  architecture: separated
  inputs:
    - word
    - beginning: 1
    - beginning: 2
    - beginning: 3
    - beginning: 4
    - ending: 1
    - ending: 2
    - ending: 3
    - ending: 4
  dim: 50  # for each of the 13 templates
training: {window: 2, negative: 5, epochs: 1}
