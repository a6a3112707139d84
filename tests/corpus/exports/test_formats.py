"""Each format is moved to another folder, and then read by the tool that it is for."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pympi
import pytest
import soundfile
from translate.storage.tmx import tmxfile

from tests.rig.collection import add_call, add_speaker, all_text, empty_corpus, exported, tone, turn
from tests.rig.reviewing import meaning_of, review
from wozline.audio.g711 import decode
from wozline.corpus.exports.formats import FORMATS
from wozline.corpus.review.saving import LabelEdit

MARKUP = 'C\'è //ehm/ il /"//B&B/"// /<//Città/>?// Sì/.//'
WRITTEN, ACOUSTIC = 'C\'è il "B&B" <Città>? Sì.', "C'è ehm il B&B Città Sì"
ENGLISH = 'Is there the "B&B" <Città>? Yes.'
PRAAT = """Read from file: "{}"
count = Get number of intervals: 1
for n to count
    label$ = Get label of interval: 1, n
    start = Get start time of interval: 1, n
    appendInfoLine: start, " ", label$
endfor
"""


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    root = tmp_path_factory.mktemp("formats")
    corpus = empty_corpus(root / "study")
    speaker = add_speaker(corpus, gender="Female", street="Via Segreta 1")
    reply = turn("We are full.", track="station", language="en", it="Siamo al completo.")
    unreviewed = turn("non rivisto", layer="machine")
    add_call(corpus, turn(MARKUP, en=ENGLISH), unreviewed, turn("grazie\x07"), reply, speaker_id=speaker)
    add_call(corpus, turn("pronto"), speaker_id=add_speaker(corpus, "dev"), reference="55512345")
    call = add_call(corpus, turn("/12/dodici/", en="12"), speaker_id=add_speaker(corpus, "test", gender="m"))
    review(
        corpus,
        call,
        1,
        "/12/dodici/",
        "account-ada",
        LabelEdit(text="12", meaning=meaning_of("12", room="12")),
    )
    for format in FORMATS:
        exported(corpus, format, root / "first" / format)
    (root / "study").rename(root / "gone")
    return (root / "first").rename(root / "moved è")


@pytest.fixture(scope="module")
def loaded(moved):
    script = Path(__file__).parents[3] / "scripts" / "export_readers.py"
    python = subprocess.check_output([sys.executable, script], text=True).strip()
    offline = os.environ | {
        "HF_HOME": str(moved.parent / "hub"),
        "HF_HUB_OFFLINE": "1",
        "OMP_NUM_THREADS": "1",
    }
    command = [python, Path(__file__).with_name("heavy_readers.py"), moved]
    return json.loads(subprocess.check_output(command, env=offline))


def lines(path):
    return path.read_text("utf-8").splitlines()


def test_lhotse_validates_and_loads_its_manifests(loaded):
    assert loaded["lhotse"]["train"] == [[16000, ACOUSTIC, {"en": ENGLISH}], [16000, "grazie", {}]]
    assert loaded["lhotse"]["test"] == [[16000, "dodici", {"en": "12"}]]


def test_datasets_loads_splits_that_differ_in_what_is_filled(loaded):
    assert loaded["audiofolder"] == {
        "train": [[16000, ACOUSTIC, ENGLISH], [16000, "grazie", ""]],
        "validation": [[16000, "pronto", ""]],
        "test": [[16000, "dodici", "12"]],
    }


def test_kaldi_folders_load_and_agree_with_their_lexicon(loaded, moved):
    assert loaded["kaldi"]["train"] == [[16000, "c'è ehm il b & b città sì"], [16000, "grazie"]]
    train = moved / "kaldi" / "train"
    for path in train.iterdir():
        subprocess.run(["sort", "--check", path], env={"LC_ALL": "C"}, check=True)
    ((speaker, *turns),) = map(str.split, lines(train / "spk2utt"))
    assert lines(train / "utt2spk") == [f"{one} {speaker}" for one in turns]
    assert lines(train / "spk2gender") == [f"{speaker} f"]
    assert not (moved / "kaldi" / "dev" / "spk2gender").exists()
    lexicon = [line.split() for line in lines(moved / "kaldi/dict/lexicon.txt")]
    phones = lines(moved / "kaldi/dict/nonsilence_phones.txt") + lines(
        moved / "kaldi/dict/silence_phones.txt"
    )
    assert {phone for entry in lexicon for phone in entry[1:]} <= set(phones)
    assert ["città", "tS", "i", "tt", "a"] in lexicon


def test_nemo_paths_are_relative_to_the_manifest(moved):
    first, _ = map(json.loads, lines(moved / "nemo" / "train_manifest.json"))
    samples, rate = soundfile.read(moved / "nemo" / first["audio_filepath"], dtype="int16")
    assert (first["text"], first["duration"], rate) == (ACOUSTIC, 2.0, 8000)
    assert (samples == decode(tone(3)[8000:])).all()


def test_praat_reads_the_textgrid(moved, tmp_path):
    (grid,) = moved.glob("textgrid/train/*.TextGrid")
    (script := tmp_path / "read.praat").write_text(PRAAT.format(grid), "utf-8")
    said = subprocess.check_output(["praat", "--no-pref-files", "--run", script], encoding="utf-8")
    assert said.splitlines() == ["0 ", f"1 {WRITTEN}", "3 ", "7 grazie"]


def test_a_calls_audio_is_silent_outside_the_turns_that_go_out(moved):
    samples, _ = soundfile.read(next(moved.glob("textgrid/train/*.wav")), dtype="int16")
    assert [bool(second.any()) for second in samples.reshape(-1, 8000)] == [0, 1, 1, 0, 0, 0, 0, 1, 1]


def test_pympi_reads_the_eaf(moved):
    (path,) = moved.glob("eaf/train/*.eaf")
    eaf = pympi.Eaf(str(path))
    assert eaf.get_annotation_data_for_tier("transcript") == [(1000, 3000, WRITTEN), (7000, 9000, "grazie")]
    assert eaf.get_annotation_data_for_tier("translation-en") == [(1000, 3000, ENGLISH, WRITTEN)]
    assert eaf.properties == [("lastUsedAnnotationId", str(len(eaf.annotations)))]
    assert (path.parent / eaf.media_descriptors[0]["RELATIVE_MEDIA_URL"]).is_file()


def test_lcstar_is_valid_by_its_dtd(moved):
    files = sorted(moved.glob("lcstar/*.xml"))
    assert [file.name for file in files] == ["en-it.xml", "it-en.xml"]
    for name in ("en-it.xml", "it-en.xml"):
        subprocess.run(["xmllint", "--noout", "--nonet", "--valid", name], cwd=moved / "lcstar", check=True)


def test_tmx_and_bitext_hold_aligned_sentences(moved):
    pairs = [('C\'è il "B&B" <Città>?', 'Is there the "B&B" <Città>?'), ("Sì.", "Yes.")]
    units = tmxfile.parsefile(str(moved / "tmx" / "it-en.tmx")).units
    assert [(unit.source, unit.target) for unit in units] == [*pairs, ("12", "12")]
    assert (
        list(zip(*(lines(moved / f"bitext/train.it-en.{side}") for side in ("it", "en")), strict=True))
        == pairs
    )
    assert lines(moved / "bitext/train.en-it.it") == ["Siamo al completo."]


def test_language_model_text_is_what_callers_said(moved):
    assert lines(moved / "lm-text/train.it.txt") == ["c'è ehm il b & b città sì", "grazie"]


def test_eutrans_form_keeps_the_recorded_bytes(moved):
    audio = min(moved.glob("eutrans/train/*/*.wav"))
    assert soundfile.info(audio).subtype == "ULAW"
    assert audio.read_bytes().endswith(tone(3)[8000:])
    texts = [lines(audio.with_suffix(f".{kind}.txt")) for kind in ("markup", "acoustic", "it", "en")]
    assert texts == [[MARKUP], [ACOUSTIC], [WRITTEN], [ENGLISH]]
    assert "dodici: d o d i tS i" in lines(moved / "eutrans/dict.txt")


def test_no_format_tells_who_anyone_is(moved):
    everything = all_text(moved)
    assert "grazie" in everything
    for secret in (
        "Rossi",
        "Segreta",
        "token-",
        "55512345",
        "account-ada",
        "private note",
        "rivisto",
        str(moved.parent),
    ):
        assert secret not in everything
