import json
import subprocess
import sys
from itertools import product

import pytest
from typer.testing import CliRunner

from tests.rig.labelling import GRAMMAR
from tests.rig.learning import small_study
from wozline.cli import app
from wozline.errors import WozlineError
from wozline.translation import learned
from wozline.translation.grammar import load_grammar, training_pairs

OPENINGS = {"I would like": "request", "Cancel": "cancel"}
THINGS = ("a room", "a table", "a pillow", "a blanket")


def run(*arguments, text=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=text, catch_exceptions=False).stdout


def understood(model, language, *lines, options=()):
    written = run("understand", "--language", language, "--model", model, *options, text="\n".join(lines))
    return list(map(json.loads, written.splitlines()))


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    rows = ["intent\ttokens\ttags"]
    for (opening, intent), thing, day in product(OPENINGS.items(), THINGS, ("today", "tomorrow")):
        tags = "O " * len(opening.split()) + "B-thing I-thing O B-date O"
        rows.append(f"{intent}\t{opening} {thing} for {day} .\t{tags}")
    (path := tmp_path_factory.mktemp("labels") / "en.tsv").write_text("\n".join(rows))
    return path


@pytest.fixture(scope="module")
def translators(tmp_path_factory):
    folder = small_study(tmp_path_factory.mktemp("translators"), GRAMMAR).folder
    for source, target in (("en", "it"), ("it", "en")):
        pairs = training_pairs(load_grammar(folder / "grammar"), source, target)[:300]
        learned.train([learned.Corpus(pairs)], folder / source, source=source, target=target, tune=False)
    return folder


@pytest.fixture
def train(table, tmp_path):
    def train(*options):
        run("train", "understanding", table, "--language", "en", "--out", tmp_path / "model", *options)
        return tmp_path / "model"

    return train


def test_filter_writes_one_object_for_each_line(train):
    first, blank, last = understood(train(), "en", "cancel a table for today", "", "I would like a pillow")
    assert (first["type"], blank["type"], last["type"]) == ("cancel", "other", "request")
    assert 0.5 < first["confidence"] <= 1
    assert [(one["name"], one["text"]) for one in first["concepts"]] == [
        ("thing", "a table"),
        ("date", "today"),
    ]


def test_doubtful_turn_is_rejected(train):
    sure, doubtful = understood(
        train(), "en", "Cancel a room for today.", "a room", options=["--reject-below", 0.9]
    )
    assert (sure["type"], doubtful["type"]) == ("cancel", "other")


def test_evaluation_gives_scores_and_the_curve(train, table):
    figures = json.loads(run("evaluate-understanding", table, "--language", "en", "--model", train()))
    assert (figures["accuracy"], figures["slot_f1"], figures["concept_error_rate"]) == (100, 100, 0)
    assert figures["rejection"][0] == {"threshold": 0, "false_rejection": 0, "correct_classification": 100}


def test_renaming_joins_two_call_types(train):
    assert understood(train("--rename", "cancel=request"), "en", "Cancel a room.")[0]["type"] == "request"


@pytest.mark.parametrize(("leads_from", "way"), [("en", []), ("it", []), ("it", ["--test-on-source"])])
def test_ported_model_understands_the_new_language(train, translators, leads_from, way):
    model = train("--port-to", "it", "--translator", translators / leads_from, "--no-starter", *way)
    cancel, request = understood(model, "it", "Annulli una camera per domani.", "Vorrei un cuscino per oggi.")
    assert (cancel["type"], request["type"]) == ("cancel", "request")
    assert [(c["name"], c["text"]) for c in cancel["concepts"]] == [
        ("thing", "una camera"),
        ("date", "domani"),
    ]


def test_starter_translator_ports_by_itself(train):
    assert understood(train("--port-to", "it"), "it", "Vorremmo disdire la stanza")[0]["type"] == "cancel"


def test_mistakes_are_named(train, translators, tmp_path):
    onward = ["--translator", translators / "en"]
    for options, fault in [
        (onward, "--port-to"),
        (["--port-to", "de"], "needs a translator between en and de"),
        (["--port-to", "de", *onward], "translates en to it"),
        (["--port-to", "it", "--test-on-source", "--no-starter", *onward], "must go from it to en"),
        (["--rename", "cancl=request"], "Did you mean"),
    ]:
        with pytest.raises(WozlineError, match=fault):
            train(*options)
    with pytest.raises(WozlineError, match="understands en, not it"):
        understood(train(), "it", "ciao")
    (tmp_path / "model" / "concepts.crf").write_bytes(b"lCRF")
    with pytest.raises(WozlineError, match="damaged"):
        understood(tmp_path / "model", "en", "hello")
    (tmp_path / "model" / "notes.txt").touch()
    with pytest.raises(WozlineError, match="Name a new or empty folder"):
        train()


def test_understanding_needs_none_of_the_training_libraries(train):
    command = [sys.executable, "-X", "importtime", "-m", "wozline", "understand", "--language", "en"]
    done = subprocess.run([*command, "--model", train()], input="Cancel it", capture_output=True, text=True)
    assert json.loads(done.stdout)["type"] == "cancel"
    assert "pycrfsuite" in done.stderr
    assert not [name for name in ("sklearn", "numba") if name in done.stderr]
