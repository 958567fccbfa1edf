# DIRT (Lin and Pantel, 2001): dependency paths that take the same nouns. It needs parsed text.
extends: paraphrases
corpus: demo-facts-trees
miner: dirt
