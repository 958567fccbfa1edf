"""Training word vectors: vocabulary, pieces, plan, schedule, and the job that joins them."""
