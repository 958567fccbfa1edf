# The thesis's sensitivity analysis: one setting changes at a time, from its own.
extends: paraphrases-thesis
grid:
  variants:
    - {group: min_links, name: min_links 1, miner.thesis.min_links: 1}
    - {group: min_links, name: min_links 2, miner.thesis.min_links: 2}
    - {group: min_links, name: min_links 3, miner.thesis.min_links: 3}
    - {group: min_links, name: min_links 4, miner.thesis.min_links: 4}
    - {group: min_links, name: min_links 5, miner.thesis.min_links: 5}
    - {group: max_context, name: max_context 1, max_context: 1}
    - {group: max_context, name: max_context 2, max_context: 2}
    - {group: max_context, name: max_context 3, max_context: 3}
    - {group: max_context, name: max_context 4, max_context: 4}
    - {group: max_context, name: max_context 5, max_context: 5}
    - {group: min_count, name: min_count 1, miner.thesis.min_count: 1}
    - {group: min_count, name: min_count 2, miner.thesis.min_count: 2}
    - {group: min_count, name: min_count 3, miner.thesis.min_count: 3}
    - {group: min_count, name: min_count 4, miner.thesis.min_count: 4}
    - {group: compare, name: by lemma, miner.thesis.compare: lemma}
    - {group: compare, name: by form, miner.thesis.compare: form}
