# A classifier that tells whether two sentences say the same, trained on labelled pairs such as MSRP's.
job: sentence-pairs
corpus: demo-pairs
language: en
features: [overlap, order, details]  # and, if you have them, `vectors: RUN` and `links: RUN`
evaluate: demo-pairs-test  # left out when the corpus is not the demo
