import subprocess
from pathlib import Path

import pytest

from tests.rig.collection import add_call, add_speaker, empty_corpus, turn
from wozline.corpus.exports.selection import Selection
from wozline.corpus.releases.checksums import digest, verify
from wozline.corpus.releases.freezing import freeze
from wozline.corpus.releases.register import releases_holding
from wozline.errors import WozlineError


@pytest.fixture
def corpus(tmp_path):
    corpus = empty_corpus(tmp_path / "study")
    speaker = add_speaker(corpus, gender="f")
    add_call(
        corpus, turn("Buongiorno/.// //[noise]/ Una camera/.//", en="Hello. A room."), speaker_id=speaker
    )
    add_call(corpus, turn("Grazie.", layer="machine", en="Thanks."), speaker_id=speaker)
    add_call(corpus, turn("buongiorno/!// Un taxi/.//"), speaker_id=add_speaker(corpus, "test", gender="m"))
    return corpus


def released(corpus, name, include_unreviewed=False, **options):
    with Selection(corpus, include_unreviewed) as selection:
        return freeze(selection, name, author="ada", **options)


def test_card_counts_the_corpus_and_says_who_made_its_text(corpus):
    release = released(corpus, "1.0", include_unreviewed=True)
    counts = {
        "speakers": 2,
        "hours": 0.002,
        "dialogs": 3,
        "turns": 3,
        "sentences": 5,
        "words": 7,
        "vocabulary": 6,
    }
    assert release.statistics["splits"]["all"] == counts
    card = (Path(release.path) / "README.md").read_text("utf-8")
    for line in ("| Transcripts (it) | 1 | 0 | 2 |", "| test | 2 | 1 (50.0%) | 0 |", "gender: f (1), m (1)."):
        assert line in card
    assert [one["count"] for one in release.statistics["histograms"]["Words per dialog"]] == [1, 0, 2]


def test_speakers_keep_their_split_as_the_corpus_grows(corpus):
    def places(release):
        return {path.parts[-2:] for path in Path(release.path).glob("eutrans/*/*")}

    first = places(released(corpus, "1"))
    for split in ("train", "dev", "test"):
        call = add_call(corpus, turn("sì"), speaker_id=add_speaker(corpus, split))
    second = places(released(corpus, "2"))
    assert first < second and len({speaker for _, speaker in second}) == len(second) == 5
    with corpus.reading() as session:
        assert releases_holding(session, [call]) == ["2"]


def test_verify_names_what_changed(corpus):
    release = released(corpus, "1.0", formats=["lm-text", "tmx"])
    folder = Path(release.path)
    assert verify(folder, release.digest) == []
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=folder, check=True)
    (folder / "tmx/it-en.tmx").rename(folder / "tmx/other.tmx")
    (folder / "README.md").unlink()
    (folder / "README.md").write_text("mine")
    assert verify(folder) == ["README.md has changed", "tmx/it-en.tmx is missing", "tmx/other.tmx was added"]
    assert "SHA256SUMS is not the one that was frozen" in verify(folder, digest(folder / "README.md"))


@pytest.mark.parametrize(("name", "cause"), [("1.0", "already"), ("../up", "cannot name")])
def test_name_must_be_new_and_plain(corpus, name, cause):
    released(corpus, "1.0")
    with pytest.raises(WozlineError, match=cause):
        released(corpus, name)


def test_word_with_no_pronunciation_stops_a_release(corpus):
    add_call(corpus, turn("camera 12"))
    with pytest.raises(WozlineError, match=r"faults \(1\)"):
        released(corpus, "1.0")
    assert released(corpus, "1.0", force=True).statistics["splits"]["all"]["turns"] == 3
