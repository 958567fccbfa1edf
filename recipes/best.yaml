# What to run on inflected text: four models that err in different ways, joined and cut to 300 dimensions.
job: combination
parts:
  - name: topics
    recipe: wordgramprojected
    model.architecture: {projected: {predict: pieces}}
    model.inputs: [stem, {ngram: {size: 4}}]
    training: {objective: skipgram, window: 8, negative: 5, rate: 0.025}
  - name: endings
    recipe: positional
    model.architecture: {positional: {parts: basic}}
    model.inputs: [word, {ngram: {size: 3, max_size: 5}}]
    training: {objective: cbow, window: 7, rate: 0.1, trainer: {sgd: {full_steps: 4}}}
  - name: phrasing
    recipe: positional
    model.architecture: {positional: {parts: basic}}
    model.inputs: [word, {ngram: {size: 4}}]
    model.outputs: 0.8
    training: {objective: cbow, window: 6, rate: 0.06, trainer: {sgd: {full_steps: 6}}}
  - name: words
    recipe: word2vec
    model.outputs: 0.8
    training: {objective: cbow, window: 4, negative: 15, rate: 0.12}
weights: [1.25, 1.35, 0.9, 0.9]
centre: true
drop_axes: [3, 0, 0, 0]  # a wide window's main axes tell genres apart, not words
dim: 300
model:
  dim: 200  # of each part
training:
  sample: 1.5e-4
  epochs: 6  # for each part; fewer will do on a large corpus
