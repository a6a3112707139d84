import pytest

from tests.rig.learning import add_pair, add_turn, heard, small_study
from wozline.corpus.listing import list_calls
from wozline.corpus.store import Corpus
from wozline.corpus.untranslated import RETRY_SECONDS, Untranslated
from wozline.protocol.hypothesis import Translation


@pytest.fixture
def corpus(tmp_path):
    return Corpus(small_study(tmp_path))


def by(engine, text, confidence=0.8):
    return [Translation(text=text, confidence=confidence, engine=engine)]


def catch_up(untranslated, translate):
    asked = []
    while wanted := untranslated.next():
        asked.append(wanted.text)
        untranslated.store(wanted, translate(wanted.text))
    return asked


def english(corpus):
    return [turn["translations"].get("en") for call in list_calls(corpus) for turn in call["turns"]]


def test_only_turns_without_a_translation_are_asked_for_and_only_once(corpus):
    untranslated = Untranslated(corpus)
    for hypothesis in (heard("uno"), heard("due", en=by("learned", "two")), heard()):
        add_turn(corpus, hypothesis)
    assert catch_up(untranslated, lambda text: by("learned", text.upper())) == ["uno"]
    add_turn(corpus, heard("tre"))
    assert catch_up(untranslated, lambda text: by("learned", text.upper())) == ["tre"]
    assert english(corpus) == ["UNO", "two", None, "TRE"]
    assert Untranslated(corpus).next() is None


@pytest.mark.parametrize(("confidence", "expected"), [(0.8, "By the model."), (0.1, "By Whisper.")])
def test_whispers_stopgap_gives_way_to_a_surer_translation(corpus, confidence, expected):
    add_turn(corpus, heard("uno", en=by("whisper", "By Whisper.", 0.4)))
    assert catch_up(Untranslated(corpus), lambda _: by("learned", "By the model.", confidence)) == ["uno"]
    assert english(corpus) == [expected]
    assert Untranslated(corpus).next() is None


def test_turn_that_gets_no_translation_waits_and_holds_up_no_other(corpus):
    seconds = 0
    untranslated = Untranslated(corpus, lambda: seconds)
    for text in ("uno", "due"):
        add_turn(corpus, heard(text))
    assert catch_up(untranslated, lambda _: []) == ["uno"]
    seconds += RETRY_SECONDS
    assert catch_up(untranslated, lambda text: by("learned", text.upper())) == ["due"]
    assert catch_up(untranslated, lambda text: by("learned", text.upper())) == ["uno"]
    assert english(corpus) == ["UNO", "DUE"]


def test_memory_comes_first_and_a_persons_text_stays(corpus):
    add_pair(corpus, "Un taxi.", "A cab.")
    add_turn(corpus, heard("Un taxi."))
    catch_up(Untranslated(corpus), lambda _: by("learned", "A taxi."))
    assert english(corpus) == ["A cab.", "A cab."]
