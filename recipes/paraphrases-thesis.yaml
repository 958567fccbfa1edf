# The thesis's method at its own settings, which suit hundreds of millions of tokens.
extends: paraphrases
max_context: 5
miner:
  thesis: {min_count: 2, min_domain: 10, min_cluster: 10, min_links: 3, compare: lemma}
