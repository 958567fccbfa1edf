# wordgramprojected with phrases such as hradec_králové, found by two passes of word2phrase.
extends: wordgramprojected
stages:
  - phrases: {thresholds: [200, 100]}
