# Clusters of entity pairs that have the same words between them (Hasegawa, Sekine and Grishman, 2004).
extends: paraphrases
max_context: 5
miner: hasegawa
