"""Call types and concepts: the hotel's on free wording, public sets, and porting from English to Italian."""

import argparse
import csv
import json
import re
import statistics
import tempfile
import time
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from rapidfuzz import fuzz, process

from benchmarks.hotel import apertium
from benchmarks.report import publish, table
from wozline.protocol.hypothesis import Meaning
from wozline.translation import learned
from wozline.translation.grammar import Labelled
from wozline.understanding import first_use, porting
from wozline.understanding.concepts import Concepts
from wozline.understanding.labelled import read_labelled, tags_of
from wozline.understanding.material import Material
from wozline.understanding.projection import locate
from wozline.understanding.scores import rejection_curve, score
from wozline.understanding.training import train
from wozline.understanding.understander import TranslatingUnderstander, Understander
from wozline.understanding.words import labelled, split

DATA = Path(__file__).parent / "data"
EN_IT = ("en", "it")
TWIN, WEATHER = "GetWeather", "weather/find"
NLUPP_TODAY, NLUPP_FIRST_TEST_FOLD = date(2022, 3, 15), 15
NLUPP_CONCEPTS = Concepts(
    dates=["date", "date_from", "date_to"],
    hours=["time", "time_from", "time_to"],
    numbers=["adults", "kids", "people", "rooms", "number"],
)
NO_PREFERENCE = ("dontcare", "non importa")
TOO_ALIKE = 85  # per cent
TINY = 400  # training sentences

Row = dict[str, str]


def rows_of(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def percent(figure: float | None) -> str:
    return "" if figure is None else f"{figure:.1f} %"


def f1(wanted: Sequence[set[str]], given: Sequence[set[str]]) -> float:
    matched = sum(len(one & other) for one, other in zip(wanted, given, strict=True))
    return 200 * matched / sum(map(len, [*wanted, *given]))


def timed(understander: Understander, texts: Sequence[str]) -> tuple[list[Meaning], str]:
    """With the median and the 99th percentile of a turn's CPU time."""
    meanings, times = [], []
    for text in texts:
        started = time.process_time()
        meanings.append(understander.understand_text(text))
        times.append(1000 * (time.process_time() - started))
    return meanings, f"{statistics.median(times):.1f}, {statistics.quantiles(times, n=100)[-1]:.1f}"


def hotel(parts: Sequence[str]) -> str:
    started = time.process_time()
    model = first_use.build(material := Material(first_use.STARTER_STUDY, "it"))
    building, rows = time.process_time() - started, []
    taught = [" ".join(example.tokens) for example in material.examples]
    for part in parts:
        turns = [
            turn
            for turn in rows_of(DATA / f"hotel-requests.{part}.tsv")
            if not process.extractOne(turn["it"], taught, scorer=fuzz.ratio, score_cutoff=TOO_ALIKE)
        ]
        examples = [Labelled(turn["type"], turn["it"].split(), []) for turn in turns]
        meanings, times = timed(Understander(model), [turn["it"] for turn in turns])
        scores = score(examples, [meaning.model_copy(update={"answer": None}) for meaning in meanings])
        rows.append([part, len(turns), percent(scores.accuracy), percent(scores.calibration_error), times])
    curve = rejection_curve(
        examples, Understander(model, 0).understand_examples(examples), (0, 0.5, 0.7, 0.9)
    )
    points = [[threshold, percent(lost), percent(correct)] for threshold, lost, correct in curve]
    return f"""### The hotel's call types

Freely worded, model-written requests, as text. Settings were chosen on the dev set, and part of it was read
before the training turns were written, so the test set is the fair figure. The model builds in
{building:.0f} CPU s.
A request that is {TOO_ALIKE} % like a written training turn is left out.

{table(["set", "turns", "right", "calibration error", "ms a turn: median, 99th percentile"], rows)}

False rejection against correct classification, on the {parts[-1]} set:

{table(["least confidence", "typed turns that are rejected", "accepted turns that are right"], points)}"""


def xsid(data: Path, folder: Path, most: int | None) -> str:
    published = read_labelled(data / "xsid" / "en.train.tsv")
    examples = porting.balanced(published, most) if most else published
    english, italian = (read_labelled(data / "xsid" / f"{language}.valid.tsv") for language in EN_IT)
    pairs = [(row["en"], row["it"]) for row in rows_of(data / "tatoeba" / "it-en.tsv")][:most]
    onward, back = folder / "en-it", folder / "it-en"
    learned.train([learned.Corpus(pairs)], onward, source="en", target="it", tune=False)
    learned.train(
        [learned.Corpus([pair[::-1] for pair in pairs])], back, source="it", target="en", tune=False
    )
    starter, source = porting.starter_translators(EN_IT), train(examples, "en")

    def row(
        name: str, understander: Understander, truth: Sequence[Labelled], texts: Sequence[str] = ()
    ) -> list:
        meanings, times = timed(understander, texts or [" ".join(example.tokens) for example in truth])
        folded = [one.model_copy(update={"type": one.type.replace(TWIN, WEATHER)}) for one in meanings]
        scores = score([one._replace(tags=[]) for one in truth] if texts else truth, folded)
        figures = score(truth, meanings).accuracy, scores.accuracy, scores.slot_f1, scores.concept_error_rate
        return [name, *map(percent, figures), "" if texts else times]

    def on_source(*translators: Path) -> Understander:
        return TranslatingUnderstander(source, "it", list(map(learned.load, translators)))

    def on_target(*translators: Path) -> Understander:
        return Understander(porting.train_on_target(examples, EN_IT, translators))

    through_apertium = apertium([" ".join(example.tokens) for example in italian], ("it", "en"))
    rows = [
        row("English", Understander(source), english),
        row("Italian, test-on-source: Apertium", Understander(source), italian, through_apertium),
        row("Italian, test-on-source: Tatoeba", on_source(back), italian),
        row("Italian, test-on-source: Tatoeba and starter", on_source(back, *starter), italian),
        row("Italian, train-on-target: Tatoeba", on_target(onward), italian),
        row(
            "Italian, train-on-target: Tatoeba and starter (the default)",
            on_target(onward, *starter),
            italian,
        ),
    ]
    header = ["", "intents, as published", "intents, one name", "slot F1", "concept error rate", "ms a turn"]
    return f"""### xSID, and porting from English to Italian

xSID is by van der Goot et al. (2021). Models learn from its English training set, with no Italian labels,
and are scored on its validation sets of {len(italian)} sentences; the way of porting was chosen on the
Italian one. The training set has two names for one intent, `{TWIN}` and `{WEATHER}`, and the validation
sets have only the second. "As published" counts the first as wrong, and "one name" as right. The reference,
a linear SVM on the test set, scores 93 % in English, and 70 % in Italian through Apertium. The translators
are one trained on {len(pairs):,} pairs by Tatoeba's volunteers, and the starter study's.

{table(header, rows)}"""


def detected(
    training: Sequence[tuple[str, set[str]]], texts: Sequence[str], language: str, most: int | None
) -> list[set[str]]:
    """A turn has one call type, so sets with several labels a turn take a yes-or-no model for each label."""
    found: list[set[str]] = [set() for _ in texts]
    for label in sorted(set().union(*(labels for _, labels in training)))[: most and 2]:
        examples = [Labelled(str(label in labels), text.split(), []) for text, labels in training]
        understander = Understander(train(examples, language))
        for labels, text in zip(found, texts, strict=True):
            if understander.understand_text(text).type == "True":
                labels.add(label)
    return found


def nlupp(data: Path, most: int | None) -> list[object]:
    rows = rows_of(data / "nlupp-hotels" / "hotels.tsv")
    training = [row for row in rows if int(row["fold"]) < NLUPP_FIRST_TEST_FOLD]
    test = [row for row in rows if int(row["fold"]) >= NLUPP_FIRST_TEST_FOLD]

    def intents(row: Row) -> set[str]:
        return set(filter(None, row["intents"].split(",")))

    def example(row: Row) -> Labelled:
        spans = [(name, *slot["span"]) for name, slot in json.loads(row["slots_json"]).items()]
        return labelled("turn", row["text"], spans, "en")

    found = detected([(row["text"], intents(row)) for row in training], [r["text"] for r in test], "en", most)
    understander = Understander(train(list(map(example, training)), "en", concepts=NLUPP_CONCEPTS))
    truth = list(map(example, test))
    slot_f1 = score(truth, understander.understand_examples(truth)).slot_f1
    right = []
    for row in test:
        given = {c.name: c.value for c in understander.understand_text(row["text"], NLUPP_TODAY).concepts}
        for name, slot in json.loads(row["slots_json"]).items():
            if name in given and "value" in slot and (value := nlupp_value(name, slot["value"])) is not None:
                right.append(given[name] == value)
    figures = f1(list(map(intents, test)), found), slot_f1, 100 * statistics.mean(right)
    return ["nlupp-hotels, English", len(training), len(test), *map(percent, figures)]


def nlupp_value(name: str, value: object) -> object:
    if name in NLUPP_CONCEPTS.dates:
        return "{month:02}-{day:02}".format_map(value)
    if name in NLUPP_CONCEPTS.hours:
        return "{hour:02}:{minute:02}".format_map(value)
    return value if name in NLUPP_CONCEPTS.numbers else None


def woz(data: Path, language: str, most: int | None) -> list[object]:
    training, test = (rows_of(data / "woz-restaurants" / f"{part}.tsv") for part in ("train", "dev"))

    def labels(row: Row, requests: bool) -> set[str]:
        listed = filter(None, row[f"labels_{language}"].replace("price range=", "price=").split(";"))
        return {label for label in listed if label.startswith("request=") == requests}

    known = sorted(set().union(*(labels(row, False) for row in training)))
    choices: dict[str, dict[str, list[str]]] = {}
    for name, value in (label.split("=") for label in known):
        if value not in NO_PREFERENCE:
            choices.setdefault(name, {})[value] = [re.sub(r"(?<=\w{4})[aeio]?$", "*", value, count=1)]

    def example(row: Row) -> Labelled:
        """The set gives values and no places, so a value is tagged where the turn has words like it."""
        words = [word.text for word in split(row[language], language)]
        places = locate([tuple(label.split("=")) for label in sorted(labels(row, False))], words, 70)
        return Labelled("turn", words, tags_of(filter(None, places), len(words)) if all(places) else [])

    def informed(text: str) -> set[str]:
        concepts = understander.understand_text(text).concepts
        return {f"{c.name}={c.value or nearest(c.text, choices[c.name])}" for c in concepts}

    texts = [row[language] for row in test]
    understander = Understander(
        train(list(map(example, training)), language, concepts=Concepts(choices=choices))
    )
    asked = detected([(row[language], labels(row, True)) for row in training], texts, language, most)
    requests = f1([labels(row, True) for row in test], asked)
    values = f1([labels(row, False) for row in test], list(map(informed, texts)))
    name = {"en": "English", "it": "Italian"}[language]
    return [f"woz-restaurants, {name}", len(training), len(test), percent(requests), percent(values), ""]


def nearest(text: str, values: dict[str, list[str]]) -> str:
    return process.extractOne(text.lower(), list(values))[0]


def other_sets(data: Path, most: int | None) -> str:
    rows = [nlupp(data, most), *(woz(data, language, most) for language in EN_IT)]
    return f"""### Hotel requests and restaurant turns by real people

nlupp-hotels is by PolyAI; its last five folds of twenty are the test. woz-restaurants is by Wen et al. and
Mrkšić et al. (2017); its dev set is the test. Their turns have several intents or requests, so each of
those has a yes-or-no model. A slot counts in nlupp-hotels by its name and bounds, and in woz-restaurants by
its name and value. That set marks no places, so the tagger learns where a turn has words like the value,
and never finds "don't care". "Values" is the share of found dates, hours and counts whose normalised value
is right.

{table(["set", "training turns", "test turns", "intent or request F1", "slot F1", "values"], rows)}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument(
        "--tiny", action="store_true", help="a short trial on dev data, which is not published"
    )
    arguments = parser.parse_args()
    most = TINY if arguments.tiny else None
    with tempfile.TemporaryDirectory() as folder:
        sections = [
            hotel(["dev"] if arguments.tiny else ["dev", "test"]),
            xsid(arguments.data, Path(folder), most),
            other_sets(arguments.data, most),
        ]
    markdown = "\n\n".join(["## Understanding", *sections])
    if arguments.tiny:
        print(markdown)
    else:
        publish("understanding", markdown)


if __name__ == "__main__":
    main()
