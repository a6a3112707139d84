import pytest

from tests.rig.speech import CONFERENCE, spoken, words
from wozline.audio import g711
from wozline.config.recognition import RecognitionSettings
from wozline.config.study import load_study
from wozline.errors import WozlineError
from wozline.operations.starters import write_starter
from wozline.server import recogniser as recognising
from wozline.server.network import Step
from wozline.server.recogniser import Reading, Recogniser


def text_of(recogniser, ulaw):
    return recogniser.whisper.text(recogniser.hear(g711.decode(ulaw), "it").reading.tokens)


def test_spoken_repeats_are_kept(recogniser):
    ulaw = b"".join(spoken(f"digits/{digit}") for digit in "333347")
    text = text_of(recogniser, ulaw).lower().replace("tre", "3")
    assert text.count("3") == 4


def test_text_that_reaches_its_limit_is_heard_again_on_the_full_window(recogniser, monkeypatch):
    monkeypatch.setattr(recognising, "_limit", lambda _: 8)
    heard = recogniser.hear(g711.decode(spoken(CONFERENCE[0])), "it")
    assert len(heard.encoded.frames) == 1500
    assert words(recogniser.whisper.text(heard.reading.tokens)) >= CONFERENCE[1]


def test_vocabulary_puts_no_words_in_the_speakers_mouth(tmp_path):
    write_starter(tmp_path)
    settings = load_study(tmp_path).recognition
    prompted = Recogniser(settings, "it", tmp_path)
    conference = spoken(CONFERENCE[0])
    sounds = [conference, conference[::-1], spoken("digits/2"), spoken("auth-thankyou"), spoken("beep")]
    texts = [text_of(prompted, sound) for sound in sounds]
    assert words(texts[0]) >= CONFERENCE[1]
    assert not words(" ".join(texts)) & words(" ".join(settings.vocabulary))


def test_word_of_the_prompt_that_began_as_a_guess_is_decoded_again_without_it(tmp_path, monkeypatch):
    prompted = Recogniser(RecognitionSettings(vocabulary=("asciugamani",), threads=1), "it", tmp_path)
    first, *rest = tokens = prompted.whisper.tokenise(" Asciugamani, per favore.")
    steps = [Step(first, 0.1, 0, 0), *(Step(token, 0.99, 0, 0) for token in (*rest, prompted.whisper.end))]
    monkeypatch.setattr(prompted, "_prompted", lambda *_: Reading(steps, tokens))
    assert words(text_of(prompted, spoken("auth-thankyou"))) == {"grazie"}
    steps[0] = Step(first, 0.5, 0, 0)
    assert "asciugamani" in words(text_of(prompted, spoken("auth-thankyou")))


def test_part_of_an_entry_stands_only_if_it_is_heard_without_the_prompt_too(tmp_path, monkeypatch):
    settings = RecognitionSettings(vocabulary=("mezza pensione", "grazie mille"), threads=1)
    prompted = Recogniser(settings, "it", tmp_path)

    def kept(text):
        tokens = prompted.whisper.tokenise(text)
        steps = [Step(token, 0.99, 0, 0) for token in (*tokens, prompted.whisper.end)]
        monkeypatch.setattr(prompted, "_prompted", lambda *_: Reading(steps, tokens))
        return text_of(prompted, spoken("auth-thankyou")) == text

    assert kept(" La mezza pensione.") and kept(" Grazie, la mezza pensione.")
    assert not kept(" Grazie, mezza.") and not kept(" Mezza pensione, mezza.")


def test_vocabulary_mends_a_misheard_word_even_at_the_start(recogniser, tmp_path):
    prompted = Recogniser(RecognitionSettings(vocabulary=("Login errato",)), "it", tmp_path)
    ulaw = spoken("agent-incorrect")
    assert "login" in words(text_of(prompted, ulaw)) - words(text_of(recogniser, ulaw))


def test_overlong_vocabulary_is_refused_rather_than_cut(tmp_path):
    with pytest.raises(WozlineError, match="limit is 120"):
        Recogniser(
            RecognitionSettings(model="openai/whisper-tiny", vocabulary=("camera",) * 99), "it", tmp_path
        )
