"""Word vectors from counts: one cached pass over the corpus, and the job that hands it to a count model."""
