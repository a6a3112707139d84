"""Accuracy and speed of the two learned engines on EuTrans-I and CALLHOME, and what each stage adds."""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.report import publish, table
from wozline.protocol.hypothesis import Transcript
from wozline.translation.bitext import Pair, read_parallel, read_tsv
from wozline.translation.learned import Corpus, LearnedTranslator, load, train
from wozline.translation.learned.model import Model
from wozline.translation.learned.search import SEARCH_FEATURES
from wozline.translation.learned.training import REACH, WEIGHTS
from wozline.translation.scores import score
from wozline.translation.text.language import rules
from wozline.translation.text.tokens import is_word, tokenise

MEASURES = ["WER", "BLEU", "chrF", "precision", "recall"]


def trained(pairs: Sequence[Pair], folder: Path, engine: str, languages: str = "es en") -> float:
    """The CPU seconds that training takes."""
    source, target = languages.split()
    started = time.process_time()
    train([Corpus(pairs)], folder, source=source, target=target, engine=engine)
    return time.process_time() - started


def stages(folder: Path) -> Iterator[tuple[str, LearnedTranslator]]:
    """One log-linear model, with its parts switched on in turn."""
    model = Model.load(folder)
    tuned, usual, reach = model.manifest, WEIGHTS["loglinear"], REACH["loglinear"]
    plain = usual | {name: 0.0 for name in SEARCH_FEATURES if name != "language"}
    ordered = usual | {"bilanguage": 0.0, "classes": 0.0}
    for name, weights, jump in (
        ("phrases and a word n-gram, in order", plain, 0),
        ("+ reordering", ordered, reach),
        ("+ bilanguage and class n-grams (`--no-tune`)", usual, reach),
        ("+ tuned weights, any distance", tuned.weights, tuned.reach),
    ):
        model.manifest = tuned.model_copy(update={"weights": weights, "reach": jump, "reranker": {}})
        yield name, LearnedTranslator(model)
    yield "+ reranker (**default**)", load(folder)


def words(text: str) -> str:
    return " ".join(filter(is_word, tokenise(text.lower(), rules("en"))))


def measured(translator: LearnedTranslator, test: Sequence[Pair], bare: bool = False) -> list[object]:
    """The scores, and the median CPU milliseconds for the sentences of 14 to 16 words."""
    hypotheses, times = [], []
    for source, _ in test:
        started = time.process_time()
        hypotheses.append(translator.translate_text(source))
        if 14 <= len(words(source).split()) <= 16:
            times.append(1000 * (time.process_time() - started))
    shape = words if bare else str
    found = score([shape(text) for text in hypotheses], [shape(reference) for _, reference in test])
    return [*(found[measure] for measure in MEASURES), f"{statistics.median(times):.1f}"]


def results(name: str, pairs: Sequence[Pair], test: Sequence[Pair], scratch: Path) -> list[list[object]]:
    bare = name == "callhome"
    seconds = {engine: trained(pairs, scratch / f"{name}-{engine}", engine) for engine in WEIGHTS}
    transducer = measured(load(scratch / f"{name}-transducer"), test, bare)
    rows = [[stage, *measured(each, test, bare), ""] for stage, each in stages(scratch / f"{name}-loglinear")]
    rows[-1][-1] = f"{seconds['loglinear']:.0f}"
    return [["`--engine transducer`", *transducer, f"{seconds['transducer']:.0f}"], *rows]


def calibration(translator: LearnedTranslator, name: str, test: Sequence[Pair]) -> list[object]:
    found = [translator.translate([Transcript(text=source, confidence=1)])[0] for source, _ in test]
    chrf = score([each.text for each in found], [reference for _, reference in test])["chrF"]
    return [name, f"{100 * statistics.mean(each.confidence for each in found):.0f}", chrf]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds eutrans/ and callhome/")
    data = parser.parse_args().data
    hotel, hotel_test = (
        read_parallel(data / f"eutrans/{n}.es", data / f"eutrans/{n}.en") for n in ("train", "test")
    )
    calls, calls_test = (
        read_tsv(data / f"callhome/callhome_{n}.tsv", "es_asr", "en0") for n in ("train", "evltest")
    )
    header = ["engine", *MEASURES, "ms, 15 words", "training, CPU s"]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        eutrans = results("eutrans", hotel, hotel_test, scratch)
        best = load(scratch / "eutrans-loglinear")
        spoken = [(words(source), reference) for source, reference in hotel_test]
        eutrans.append(["default, input without case or punctuation", *measured(best, spoken), ""])
        seconds = trained(hotel, scratch / "no-rules", "loglinear", "xx yy")
        eutrans.append(
            [
                "default, no language rules",
                *measured(load(scratch / "no-rules"), hotel_test),
                f"{seconds:.0f}",
            ]
        )
        callhome = results("callhome", calls, calls_test, scratch)
        some_calls = random.Random(0).sample(calls_test, 500)
        confidences = [
            calibration(best, "EuTrans-I on EuTrans-I", hotel_test),
            calibration(load(scratch / "callhome-loglinear"), "CALLHOME on CALLHOME", some_calls),
            calibration(best, "EuTrans-I on CALLHOME", some_calls),
        ]
    known = {source for source, _ in hotel}
    publish(
        "translation",
        f"""## Learned translation engines

Figures are percentages, with 95 % bootstrap intervals. Weights are tuned on pairs set aside from the training
files. Times are CPU time; the first training includes compilation if nothing is cached.

### EuTrans-I, Spanish to English

{len(hotel):,} training pairs and {len(hotel_test):,} test pairs (half of the published test set).
{sum(source in known for source, _ in hotel_test)} test sentences occur in training too.
Output is scored as it is, with case and punctuation. On the whole test set, Casacuberta and Vidal (2004) give
a word error of 6.6 % for a transducer and 4.4 % for alignment templates. The corpus was generated
semi-automatically, so it is far easier than speech. The last row trains under made-up language codes, which
leaves out even the number words of Spanish and English.

{table(header, eutrans)}

### CALLHOME, recognised Spanish telephone speech to English

{len(calls):,} training pairs and {len(calls_test):,} `evltest` pairs, without those that have an empty side.
Both have recogniser output as their source. Scores are in lower case, without punctuation. Post et al. (2013)
give BLEU 11.7, with far more training data.

{table(header, callhome)}

### Confidence

{table(["model and test set", "mean confidence x 100", "chrF, as written"], confidences)}
""",
    )


if __name__ == "__main__":
    main()
