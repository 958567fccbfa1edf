"""Times the sentence-pair commands, whole process: speed.py DATA OUT, where OUT is the folder of runs.sh."""

import sys
import tempfile
from itertools import islice
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from processes import measure

COPIES = 10
PARAGRAPHS = 120_000


def main(data, out):
    training, run = data / "en/paraphrase/msr_paraphrase_train.txt", out / "msrp"
    header, *pairs = training.read_text(encoding="utf-8").splitlines(keepends=True)
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (many := work / "pairs.txt").write_text("".join([header, *pairs * COPIES]), encoding="utf-8")
        commands = {
            "train with the default features": ["run", "sentence-pairs", "--corpus", training, "--out", work / "run"],
            "compare two sentences": ["sentences", "compare", run, "Orbex bought Talmon.", "Orbex acquired Talmon."],
            f"classify {COPIES * len(pairs):,} pairs": ["sentences", "classify", run, many],
        }
        for size in (PARAGRAPHS // 4, PARAGRAPHS):
            with (out / "late-news.txt").open("rb") as news, (part := work / f"{size}.txt").open("wb") as file:
                file.writelines(islice(news, PARAGRAPHS - size, None))
            commands[f"find in {size:,} paragraphs"] = ["sentences", "find", run, part, "--article", "line"]
        for name, arguments in commands.items():
            print(f"{name:<35}", measure("-m", "semsim", *arguments))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
