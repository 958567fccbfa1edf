# Skip-gram that predicts each place in the window with a table of its own.
extends: thesis
model:
  architecture: structured
  inputs: [word]
  dim: 100  # the output table has this many columns for each of the 10 places
training: {objective: skipgram, window: 5}
