# A classifier that tells whether the first sentence entails the second, trained on labelled pairs such as RTE's.
extends: sentence-pairs
symmetric: false
