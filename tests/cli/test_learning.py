import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from tests.rig.learning import add_pair, share_cache, small_study
from tests.rig.station import wozline
from wozline.cli import app
from wozline.corpus.store import Corpus
from wozline.errors import WozlineError
from wozline.translation.first_use import model_in_use
from wozline.translation.material import Material


@pytest.fixture
def study(tmp_path, tmp_path_factory, monkeypatch):
    share_cache(tmp_path_factory, monkeypatch)
    return small_study(
        tmp_path, pairs={"it-en": ["learned", "same"]}, engines={"same": {"commands": [["cat"]]}}
    )


@pytest.fixture
def model(study):
    return model_in_use(Material(study), ("it", "en"))


def run(*arguments, text=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=text, catch_exceptions=False).stdout


def test_translate_writes_one_line_for_each_line(model):
    text = "\ufeffAvete un taxi?\r\n\n" + "una camera " * 500 + "\nVorrei\u2028un taxi."
    first, empty, long, last = run("translate", "--from", "IT", "--model", model, text=text).splitlines()
    assert (first, empty, last) == ("Do you have a taxi?", "", "I would like a taxi.")
    assert "room" in long


def test_translate_names_a_bad_line_and_keeps_the_others_in_place(model):
    done = CliRunner().invoke(app, ["translate", "--model", str(model)], input=b"\xe8\nAvete un taxi?\n")
    assert (done.exit_code, done.stdout) == (1, "\nDo you have a taxi?\n")
    assert "line 1, this is not UTF-8" in done.stderr


def test_translate_keeps_the_order_of_more_lines_than_it_reads_at_once(model):
    text = "Avete un taxi?\nVorrei un taxi.\n".replace(" ", " " * 200) * 100
    assert (
        run("translate", "--model", model, text=text) == "Do you have a taxi?\nI would like a taxi.\n" * 100
    )


def test_translate_answers_a_program_that_waits_for_each_line(model):
    command = [sys.executable, "-m", "wozline", "translate", "--model", model]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        print("Avete un taxi?", file=process.stdin, flush=True)
        assert process.stdout.readline() == "Do you have a taxi?\n"


def test_translate_refuses_a_model_of_another_pair(model):
    with pytest.raises(WozlineError, match="not from it to es"):
        run("translate", "--model", model, "--to", "es", text="")


def test_hotel_has_no_model_for_an_unknown_language(study):
    with pytest.raises(WozlineError, match='no language "xx"'):
        run("translate", "--to", "xx")


def test_entry_is_listed_used_and_revoked(study):
    add_pair(Corpus(study), "Avete un taxi?", "Any cabs?")
    assert run("memory", "list", study.folder) == "1\tit-en\twizard\tada\tAvete un taxi?\tAny cabs?\n"
    assert run("translate", "--study", study.folder, text="Avete un taxi?") == "Any cabs?\n"
    run("memory", "revoke", study.folder, 1)
    assert run("translate", "--study", study.folder, text="Avete un taxi?") == "Do you have a taxi?\n"
    assert json.loads(run("memory", "list", study.folder, "--revoked", "--json"))["revoked_at"]


def test_evaluate_scores_each_engine_and_their_consensus(study):
    add_pair(Corpus(study), "Ci serve una coperta.", "We need a blanket.", split="test")
    rows = [json.loads(line) for line in run("evaluate", "--study", study.folder, "--json").splitlines()]
    assert {row["engine"]: row["WER"]["value"] for row in rows} == {"learned": 0, "same": 100, "consensus": 0}
    assert set(rows[0]) == {"engine", "sentences", "WER", "BLEU", "chrF", "precision", "recall"}


def test_evaluate_refuses_files_of_unequal_length(model, tmp_path):
    (tmp_path / "it").write_text("uno\ndue\n")
    (tmp_path / "en").write_text("one\n")
    with pytest.raises(WozlineError, match="has 2 lines"):
        run("evaluate", tmp_path / "it", tmp_path / "en", "--model", model)


def test_retrain_reports_both_models_scores(study):
    add_pair(Corpus(study), "Vorrei un ombrello.", "I would like an umbrella.")
    verdict, header, current, new, *_ = wozline("retrain", study.folder, check=True).stdout.splitlines()
    assert verdict == "it-en: published: it is no worse."
    assert "chrF" in header
    assert (current.split()[:3], new.split()[:3]) == (
        ["grammar", "200", "current"],
        ["grammar", "200", "new"],
    )
