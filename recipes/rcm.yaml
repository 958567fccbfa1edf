# The relation constrained model: only related words predict each other, starting from CBOW's vectors.
extends: rcm-joint
contexts:
  rcm: {phases: [text, relations]}
