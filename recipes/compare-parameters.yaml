# Changes one training setting at a time.
training:
  epochs: 1
grid:
  variants:
    - word2vec
    - {recipe: word2vec, training.negative: 5}
    - {recipe: word2vec, training.negative: 15}
    - {recipe: word2vec, training.window: 5}
    - {recipe: word2vec, training.window: 15}
    - {recipe: word2vec, model.dim: 100}
    - {recipe: word2vec, model.dim: 500}
    - {recipe: word2vec, training.loss: hierarchical}
    - wordgramprojected
    - {name: "wordgramprojected, 3-grams", recipe: wordgramprojected, model.inputs.1.ngram.size: 3}
    - {name: "wordgramprojected, 5-grams", recipe: wordgramprojected, model.inputs.1.ngram.size: 5}
    - {name: "wordgramprojected, unbounded", recipe: wordgramprojected, model.inputs.1.ngram.bounded: false}
