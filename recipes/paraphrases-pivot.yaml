# Phrases that have the same translation (Bannard and Callison-Burch, 2005). Name it in `miner.pivot.translation`.
extends: paraphrases
corpus: demo-facts-en
miner:
  pivot: {translation: demo-facts-cs}
