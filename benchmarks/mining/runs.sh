#!/bin/bash
# Makes the runs behind docs/paraphrase-results.md, and scores them: runs.sh DATA OUT
set -euo pipefail
data=$1 out=$2 here=$(dirname "$0")

mine() {
    local name=$1 min_count=$2
    shift 2
    semsim run paraphrases "$@" --out "$out/$name-ranked" --set miner.ranked.training.threads=1
    for miner in thesis sekine; do
        semsim run "paraphrases-$miner" "$@" --out "$out/$name-$miner" --set "miner.$miner.min_count=$min_count"
    done
}

mkdir -p "$out"
# en/tagged ends in line 78,099 of AllSides.
zcat "$data/en/news/allsides_news_2016_2018.txt.gz" | tail -n +78100 > "$out/allsides-rest.txt"
mine tagged 1 --corpus "$data/en/tagged"
mine held-out 2 --corpus "$out/allsides-rest.txt" --corpus "$data/en/news/bbc.txt.gz"
mine czech 2 --corpus "$data/cs/general" --corpus "$data/cs/extra"

python "$here/precision.py" score "$here/labels.tsv" \
    "$out"/{tagged,held-out}-ranked:{100,300} "$out"/tagged-{thesis,sekine}:100 \
    "$out"/held-out-{thesis,sekine}:50 "$out"/czech-{ranked,thesis,sekine}:50
