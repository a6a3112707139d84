from pathlib import Path

import numpy as np
import pytest
import soundfile

import wozline.operations
from tests.rig.collection import all_text, empty_corpus, exported, tone
from wozline.audio.files import read_audio, wav_bytes
from wozline.corpus import backlog
from wozline.corpus.exports.selection import Selection
from wozline.corpus.imports.sources import import_sources
from wozline.corpus.listing import list_calls
from wozline.errors import WozlineError

TABLE = """file,start,end,speaker,gender,transcript,en
a.wav,0,1.5,Mario Rossi,m,"Camera 12, e/o 13.",Room 12 and/or 13.
a.wav,2E+00,3,Mario Rossi,m,Sì.,
b.ulaw,,,Mario Rossi,m,Perché?,Why?
"""


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/a.wav").write_bytes(wav_bytes(tone(3)))
    (tmp_path / "old/b.ulaw").write_bytes(tone(2, pitch=500))
    return empty_corpus(tmp_path / "study")


def bring(corpus, table=None, **options):
    source = corpus.study.folder.parent / "old"
    if table:
        (source := source / "table.csv").write_text(table, "utf-8")
    return import_sources(corpus, [source], **{"consent": "form 2019", "author": "ada"} | options)


def turns(corpus):
    return [(t["start"], t["end"], t["transcript"]) for call in list_calls(corpus) for t in call["turns"]]


def test_folder_of_recordings_waits_for_recognition_and_review(corpus, tmp_path):
    (tmp_path / "old/a.txt").write_text("Buongiorno,\r\ne\u0300 lì?", "utf-8-sig")
    assert bring(corpus) == (2, 2, 0)
    assert turns(corpus) == [(0, 3, "Buongiorno, è lì?"), (0, 2, None)]
    assert {backlog.claim(corpus).ulaw for _ in range(2)} == {tone(3), tone(2, pitch=500)}
    with pytest.raises(WozlineError, match="not reviewed yet"):
        exported(corpus, "nemo", tmp_path / "out")
    assert bring(corpus) == (0, 0, 2)


def test_long_recording_is_cut_at_its_pauses(corpus, tmp_path):
    speech = read_audio(Path(wozline.operations.__file__).parent / "sample_turns" / "1.flac")
    pause = np.zeros(15 * 8000, np.int16)
    soundfile.write(tmp_path / "long.flac", np.concatenate([pause, speech, pause, speech]), 8000)
    import_sources(corpus, [tmp_path / "long.flac"], consent="form", author="ada")
    assert [start for start, *_ in turns(corpus)] == pytest.approx([15, 30 + len(speech) / 8000], abs=0.7)


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        "Old corpus\n\nFile Name;Start;End;Speaker;Gender;Text;Translation EN\n"
        + TABLE.partition("\n")[2].replace(",", ";").replace("12;", "12,").replace("1.5", "1,5"),
    ],
)
def test_reviewed_table_goes_out_under_one_pseudonym(corpus, tmp_path, table):
    assert bring(corpus, table, reviewed=True) == (2, 3, 0)
    with Selection(corpus) as selection:
        said = {
            one.acoustic: (one.seconds, one.speaker, list(one.pairs("en"))) for _, one in selection.speech()
        }
    speaker = said["Sì"][1]
    assert said == {
        "Camera dodici e o tredici": (1.5, speaker, [("Camera 12, e/o 13.", "Room 12 and/or 13.")]),
        "Sì": (1, speaker, []),
        "Perché": (2, speaker, [("Perché?", "Why?")]),
    }
    assert "Rossi" not in all_text(exported(corpus, "nemo", tmp_path / "out"))


def test_transcripts_can_follow_their_recordings(corpus):
    bring(corpus)
    bring(corpus, "file,text\nb.ulaw,Pronto\n")
    assert turns(corpus) == [(0, 3, None), (0, 2, "Pronto")]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("b.ulaw,,", "b.ulaw,1,9", "row 4: 1 to 9 s is no span of b.ulaw"),
        ("b.ulaw", "c.wav", 'row 4: there is no file "c.wav"'),
        ("1.5", "1:30", 'row 2: "1:30" is not a number'),
        ("Why?", "Why,then", "row 4 has more cells"),
        ("transcript", "markup", "Give --reviewed"),
        ("file,", "name,", 'a column "file"'),
    ],
)
def test_bad_row_is_named_and_nothing_is_imported(corpus, old, new, cause):
    with pytest.raises(WozlineError, match=cause):
        bring(corpus, TABLE.replace(old, new))
    assert turns(corpus) == list(corpus.study.data.glob("calls/*")) == []


def test_recordings_need_a_consent(corpus):
    with pytest.raises(WozlineError, match="--consent"):
        bring(corpus, consent=None)
