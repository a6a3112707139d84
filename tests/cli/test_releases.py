import json
import subprocess
import sys

from typer.testing import CliRunner

from tests.rig.collection import empty_corpus, tone
from wozline.cli import app
from wozline.cli.releases import _FORMATS
from wozline.corpus.exports.formats import FORMATS


def wozline(*arguments, text=b""):
    done = subprocess.run(
        [sys.executable, "-m", "wozline", *map(str, arguments)], input=text, capture_output=True
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_markup_gives_a_line_for_each_line_even_a_broken_one():
    status, output, errors = wozline("markup", "--for", "acoustic", text="sì/,// //eh/\r\n\na/b\nno".encode())
    assert (status, output) == (1, "sì eh\n\n\nno\n")
    assert "line 3, column 2" in errors


def test_pronounce_gives_a_line_for_each_line():
    assert wozline("pronounce", "--language", "it", text=b"accesso\n\n12\n")[:2] == (0, "a ttS e ss o\n\n\n")


def test_help_names_every_format():
    assert _FORMATS.replace(" or", ",").split(", ") == list(FORMATS)


def test_recording_goes_from_import_to_a_verified_release(tmp_path, monkeypatch):
    # In this process, where a lower priority would starve every later test.
    lowered = []
    monkeypatch.setattr("os.nice", lowered.append)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)))

    study = empty_corpus(tmp_path / "study").study.folder
    (tmp_path / "a.ulaw").write_bytes(tone(2))
    (tmp_path / "table.csv").write_text("file,markup,en\na.ulaw,il bus//\\2/,the bus\n")
    assert run("import", study, tmp_path / "table.csv", "--consent", "form", "--reviewed").exit_code == 0
    refused = run("release", study, "1.0")
    assert refused.exit_code == 1 and '"bus\\2" has no pronunciation' in refused.stderr
    assert run("lexicon", "missing", study).stdout == "il\t1\ti l\nbus\\2\t1\tb u s\n"
    assert run("lexicon", "set", study, "bus\\2", "b a s").exit_code == 0
    assert run("lexicon", "list", study).stdout == "bus\\1: b u s\nbus\\2: b a s\n"
    assert run("check-corpus", study).stdout.endswith('"il" has only a proposed pronunciation\n')
    assert run("release", study, "1.0").exit_code == 0
    release = json.loads(run("releases", study, "--json").stdout)
    assert "is intact" in run("verify", release["path"], "--checksum", release["digest"]).stdout
    assert "turns 1" in run("export", study, "--format", "bitext", "--out", tmp_path / "out").stdout
    assert len(lowered) == 5
