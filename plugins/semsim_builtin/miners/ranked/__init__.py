"""A miner for corpora of a few million tokens: it weighs several kinds of evidence for each link."""
