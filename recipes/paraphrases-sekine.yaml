# Sekine's method of 2005, the thesis's baseline.
extends: paraphrases
max_context: 5
miner:
  sekine: {min_count: 2, min_domain: 10, min_cluster: 10, min_links: 2, compare: lemma}
