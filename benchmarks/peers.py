"""Trains gensim or fastText on a file of ready-made tokens, with semsim's names for the settings.

python benchmarks/peers.py gensim|gensim-vocabulary|fasttext|fasttext-defaults TOKENS MODEL SETTINGS_AS_JSON
"""

import json
import sys


def gensim_vocabulary(tokens, model_file, *, objective, loss, dim, window, negative, sample, min_count, threads, **_):
    from gensim.models import Word2Vec

    model = Word2Vec(
        sg=objective == "skipgram",
        hs=loss == "hierarchical",
        negative=0 if loss == "hierarchical" else negative,
        alpha=0.025 if objective == "skipgram" else 0.05,
        vector_size=dim,
        window=window,
        sample=sample,
        min_count=min_count,
        workers=threads,
    )
    model.build_vocab(corpus_file=tokens)
    return model


def gensim(tokens, model_file, *, epochs, **settings):
    model = gensim_vocabulary(tokens, model_file, **settings)
    model.train(corpus_file=tokens, total_words=model.corpus_total_words, epochs=epochs)
    model.wv.save_word2vec_format(model_file, binary=True)


def fasttext(tokens, model_file, *, dim, window, negative, sample, epochs, **settings):
    fasttext_defaults(
        tokens, model_file, {"dim": dim, "ws": window, "neg": negative, "t": sample, "epoch": epochs}, **settings
    )


def fasttext_defaults(tokens, model_file, changes=None, *, min_count, threads, **_):
    """Skip-gram on 3- to 6-grams at rate 0.05."""
    from fasttext import train_unsupervised

    train_unsupervised(tokens, minCount=min_count, thread=threads, verbose=0, **changes or {}).save_model(model_file)


if __name__ == "__main__":
    name, tokens, model_file, settings = sys.argv[1:]
    peers = {peer.__name__.replace("_", "-"): peer for peer in (gensim, gensim_vocabulary, fasttext, fasttext_defaults)}
    peers[name](tokens, model_file, **json.loads(settings))
