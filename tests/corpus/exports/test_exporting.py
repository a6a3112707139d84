import pytest
from sqlalchemy import delete

from tests.rig.collection import add_call, all_text, empty_corpus, exported, turn
from wozline.corpus.audit import audit_entries
from wozline.corpus.exports.exporting import export
from wozline.corpus.exports.selection import Selection
from wozline.corpus.releases.register import releases_holding
from wozline.corpus.tables.calls import Call
from wozline.corpus.texts import find_turn, revise
from wozline.errors import WozlineError


@pytest.fixture
def corpus(tmp_path):
    return empty_corpus(tmp_path / "study")


def add_turns_that_stay(corpus):
    add_call(corpus, turn("senza"), consented_at=None)
    add_call(corpus, turn("sintetico"), synthetic=True)
    add_call(corpus, turn("pilota"), pilot=True)
    add_call(corpus, turn("vivo"), status="live")
    add_call(corpus, turn("Macchina 2.", layer="machine"), turn("mago", layer="wizard"), turn(""))


def spoken(corpus, **choices):
    with Selection(corpus, **choices) as selection:
        return [utterance.acoustic for _, utterance in selection.speech()]


def test_only_consented_reviewed_real_turns_go_out_unless_asked(corpus):
    add_turns_that_stay(corpus)
    add_call(corpus, turn("rivisto"))
    assert spoken(corpus) == ["rivisto"]
    assert spoken(corpus, include_unreviewed=True) == ["Macchina due", "mago", "rivisto"]
    assert spoken(corpus, include_pilot=True) == ["pilota", "rivisto"]


def test_export_with_nothing_to_send_says_why(corpus, tmp_path):
    with pytest.raises(WozlineError, match="no turns yet"):
        exported(corpus, "kaldi", tmp_path / "out")
    add_turns_that_stay(corpus)
    told = "consent: 1; synthetic: 1; in a pilot: 1; still going on: 1; not reviewed .*: 2; without speech: 1"
    with pytest.raises(WozlineError, match=told):
        exported(corpus, "kaldi", tmp_path / "out")
    add_call(corpus, turn("sì", en=("yes", "machine")))
    with pytest.raises(WozlineError, match="no turn has a translation that a person checked"):
        exported(corpus, "tmx", tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["study"]


def test_translation_stays_behind_once_its_source_reads_otherwise(corpus, tmp_path):
    call = add_call(corpus, turn("una singola", en="a single"), turn("grazie", en="thanks"))
    with corpus.writing() as session:
        for number, text in ((1, "una doppia"), (2, "//ehm/ grazie")):
            revise(
                session, find_turn(session, call, number), "it", text, layer="reviewed", author="ada", seen=1
            )
    text = all_text(exported(corpus, "bitext", tmp_path / "out"))
    assert "thanks" in text and "a single" not in text


def test_export_overwrites_nothing(corpus, tmp_path):
    add_call(corpus, turn("sì"))
    (tmp_path / "out").mkdir()
    before = all_text(exported(corpus, "lm-text", tmp_path / "out"))
    with pytest.raises(WozlineError, match="exists already"):
        exported(corpus, "kaldi", tmp_path / "out")
    assert all_text(tmp_path / "out") == before


def test_export_is_audited_and_named_to_an_erasure(corpus, tmp_path):
    held, other = add_call(corpus, turn("sì")), add_call(corpus, turn("no"), pilot=True)
    exported(corpus, "nemo", tmp_path / "out")
    with corpus.reading() as session:
        assert [(one["actor"], one["action"]) for one in audit_entries(session)] == [
            ("account-ada", "exported")
        ]
        assert releases_holding(session, [held]) == [f"export to {tmp_path / 'out'}"]
        assert releases_holding(session, [other]) == []


def test_export_that_an_erasure_overtakes_leaves_nothing(corpus, tmp_path):
    add_call(corpus, turn("sì"))

    def erase(_done, _total):
        assert not (tmp_path / "out").exists()
        with corpus.writing() as session:
            session.execute(delete(Call))

    with Selection(corpus) as selection, pytest.raises(WozlineError, match="erased meanwhile"):
        export(selection, "nemo", tmp_path / "out", author="ada", progress=erase)
    assert [path.name for path in tmp_path.iterdir()] == ["study"]


def test_remains_of_a_killed_export_are_cleared(corpus, tmp_path):
    add_call(corpus, turn("sì"))
    (tmp_path / ".out.partial/draft").mkdir(parents=True)
    (tmp_path / ".out.partial/draft/half.txt").write_text("half")
    assert not (exported(corpus, "nemo", tmp_path / "out") / "half.txt").exists()
    assert not (tmp_path / ".out.partial").exists()
