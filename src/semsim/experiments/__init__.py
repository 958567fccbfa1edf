"""Jobs that are made of other jobs: combinations of models, and grids of variants."""
