# Reruns every comparison in chapter 5 of the embeddings thesis.
grid:
  variants:
    - {name: Models and combinations, recipe: compare-models}
    - {name: CBOW, recipe: compare-main, training.objective: cbow}
    - {name: One epoch, recipe: compare-one-epoch}
    - {name: Preprocessing, recipe: compare-preprocessing}
    - {name: Parameters, recipe: compare-parameters}
    - {name: Repeated runs, recipe: compare-seeds}
    - {name: Learning curves, recipe: compare-curves}
