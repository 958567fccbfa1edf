#!/bin/bash
# Makes the runs behind docs/sentence-pairs.md, and scores them: runs.sh DATA OUT
set -euo pipefail
data=$1/en out=$2 here=$(dirname "$0")
sets=$data/paraphrase
features="features=[overlap, order, details, vectors: $out/news-vectors, links: $out/news-links]"

semsim run word2vec --corpus "$data/news" --out "$out/news-vectors" --set language=en --set model.dim=100 \
    --set training.window=5 --set training.negative=5 --set training.epochs=3 --set training.threads=1
semsim run paraphrases --corpus "$data/tagged" --out "$out/news-links" --set miner.ranked.training.threads=1

semsim run sentence-pairs --corpus "$sets/msr_paraphrase_train.txt" --out "$out/plain" \
    --set "evaluate=$sets/msr_paraphrase_test.txt"
semsim run sentence-pairs --corpus "$sets/msr_paraphrase_train.txt" --out "$out/msrp" --set "$features" \
    --set "evaluate=[$sets/msr_paraphrase_test.txt, $sets/rte1_test.xml]"
semsim run entailment --corpus "$sets/rte1_dev.xml" --out "$out/rte" --set "$features" \
    --set "evaluate=$sets/rte1_test.xml"
# This penalty did best on RTE-1's development set.
semsim run entailment --corpus "$sets/msr_paraphrase_train.txt" --out "$out/msrp-rte" --set "$features" \
    --set penalty=3000 --set "evaluate=$sets/rte1_test.xml"

zcat "$data/news/allsides_news_2016_2018.txt.gz" | tail -n 120000 > "$out/late-news.txt"
python "$here/finding.py" "$out/msrp" "$out/late-news.txt" "$sets/msr_paraphrase_test.txt"
