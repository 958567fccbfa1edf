# Paraphrases of the relations between named entities, best first.
job: paraphrases
corpus: demo-news-en
language: auto
tagger: capitals
max_context: 7
miner: ranked
