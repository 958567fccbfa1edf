"""Paraphrase mining: read, tag, couples, keywords, clusters, links, report."""
