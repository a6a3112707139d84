"""The hotel's translators on sentences that their grammar has never seen, beside Apertium."""

import argparse
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from benchmarks.report import publish, table
from wozline.translation import first_use, learned
from wozline.translation.bitext import read_tsv
from wozline.translation.grammar import STARTER_GRAMMAR, load_grammar, training_pairs
from wozline.translation.scores import score

REQUESTS = Path(__file__).parent / "data" / "hotel-requests.test.tsv"
GENERATED = 400_000
APERTIUM = {
    ("it", "en"): ["ita-spa", "spa-eng"],
    ("it", "es"): ["ita-spa"],
    ("en", "it"): ["eng-spa", "spa-ita"],
}


def words(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d]+", text.lower()))


def build(folder: Path, languages: tuple[str, str]) -> tuple[float, list[tuple[str, str]]]:
    started = time.process_time()
    pairs = training_pairs(load_grammar(STARTER_GRAMMAR), *languages)
    first_use.build([learned.Corpus(pairs)], folder / first_use.task_of(languages), languages, tune=False)
    return time.process_time() - started, pairs


def apertium(sentences: list[str], languages: tuple[str, str]) -> list[str]:
    # Blank lines between them keep it from moving words across sentences.
    text = "\n\n".join(sentences)
    for mode in APERTIUM[languages]:
        done = subprocess.run(
            ["apertium", "-u", mode], input=text, capture_output=True, text=True, check=True
        )
        text = done.stdout
    return [" ".join(sentence.split()) for sentence in text.strip().split("\n\n")]


def time_generation() -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "wozline", "generate", "--pairs", str(GENERATED), "--to", "en"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    tatoeba = parser.parse_args().data / "tatoeba" / "hotel.tsv"

    quality, sizes = [], []
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        with ProcessPoolExecutor(2) as pool:
            built = dict(zip(APERTIUM, pool.map(partial(build, Path(folder)), APERTIUM), strict=True))
        building = time.perf_counter() - started
        for languages, (seconds, pairs) in built.items():
            task = first_use.task_of(languages)
            vocabularies = [len(set().union(*map(words, side))) for side in zip(*pairs, strict=True)]
            sizes.append([task, *(f"{size:,}" for size in (len(pairs), *vocabularies)), f"{seconds:.0f}"])
            translator = learned.load(Path(folder) / task)
            trained = {words(source) for source, _ in pairs}
            sets = {"Hotel requests": REQUESTS} | ({} if "es" in languages else {"Tatoeba, hotel": tatoeba})
            for name, path in sets.items():
                everything = read_tsv(path, *languages)
                unseen = [pair for pair in everything if words(pair[0]) not in trained]
                sources, references = map(list, zip(*unseen, strict=True))
                ours = score([translator.translate_text(source) for source in sources], references)
                peer = score(apertium(sources, languages), references)
                figures = (scores[measure] for measure in ("chrF", "BLEU") for scores in (ours, peer))
                quality.append([name, task, f"{len(unseen)} of {len(everything)}", *figures])

    header = ["test set", "pair", "sentences", "chrF", "Apertium's chrF", "BLEU", "Apertium's BLEU"]
    publish(
        "hotel",
        f"""## The hotel's translators

Each model is trained on the hotel grammar alone, with untuned weights, as on first use. The input is typed
text. Scores are sacreBLEU's, case-sensitive, against one reference, with 95 % bootstrap intervals. A test
sentence whose words also form a training sentence is left out. Apertium goes through Spanish between
Italian and English.

{table(header, quality)}

The hotel requests and their references are model-written. They were frozen before the grammar was first
committed, and never read for it; the grammar was developed on the companion tuning set. The grammar is
model-written too, so real callers are likely to score lower. The Tatoeba sentences are by its volunteers
(CC BY 2.0 FR); they are model-selected, and some pairs are loose.

{table(["pair", "training pairs", "source word forms", "target word forms", "CPU seconds to build"], sizes)}

The three models build in {building:.0f} s, two at a time. `wozline generate` writes {GENERATED:,} pairs in
{time_generation():.0f} s.""",
    )


if __name__ == "__main__":
    main()
