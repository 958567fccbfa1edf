#!/bin/bash
# Makes the runs behind the precision in docs/other-miners.md, and scores them: other-runs.sh DATA OUT
set -euo pipefail
data=$1 out=$2 here=$(dirname "$0")

mkdir -p "$out"
[ -f "$out/news.conllu" ] || python "$here/parse.py" "$data" "$out/news.conllu" 2500000
semsim run paraphrases-dirt --corpus "$out/news.conllu" --out "$out/parsed-dirt"
semsim run paraphrases-thesis --corpus "$out/news.conllu" --out "$out/parsed-thesis" --set miner.thesis.min_count=1
semsim run paraphrases-hasegawa --corpus "$data/en/tagged" --out "$out/tagged-hasegawa"
semsim run paraphrases-pivot --corpus "$data/en/parallel/newstest2019-src.eng.txt" --out "$out/pivot" \
    --set "miner.pivot.translation=$data/en/parallel/newstest2019-ref.ces.txt"

python "$here/precision.py" score "$here/labels.tsv" "$out"/{parsed-dirt,parsed-thesis,tagged-hasegawa}:100 "$out/pivot:50"
