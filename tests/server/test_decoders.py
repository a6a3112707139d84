import pytest

from tests.rig.speech import PASSWORD, spoken
from wozline.audio import g711
from wozline.server.decoders import GraphDecoder, PlainDecoder


@pytest.fixture(scope="module")
def heard(recogniser):
    return recogniser.hear(g711.decode(spoken(PASSWORD[0])), "it")


def tokens(steps):
    return [step.token for step in steps]


def test_graphs_agree_with_ctranslate2(recogniser, heard, monkeypatch):
    assert isinstance(recogniser.whisper.decoder(heard.encoded), GraphDecoder)
    monkeypatch.setattr(recogniser.whisper, "_graphs", None)
    plain = recogniser.whisper.decoder(heard.encoded)
    assert isinstance(plain, PlainDecoder)
    steps = plain.decode(heard.prompt, 40, forced=heard.reading.tokens[:4])
    assert tokens(steps) == tokens(heard.reading.steps[4:])
    expected = [step.probability for step in heard.reading.steps[4:]]
    assert [step.probability for step in steps] == pytest.approx(expected, abs=0.15)


@pytest.mark.parametrize(
    "draft",
    [
        " Prego digitare la nuova",
        " Prego di citare la vecchia password seguita da noi. Grazie mille.",
        " la la la",
    ],
)
def test_draft_never_changes_the_result(recogniser, heard, draft):
    decoder = recogniser.whisper.decoder(heard.encoded)
    steps = decoder.decode(heard.prompt, 40, draft=recogniser.whisper.tokenise(draft))
    assert tokens(steps) == tokens(heard.reading.steps)


def test_limit_cuts_the_text_off_even_inside_a_draft(recogniser, heard):
    steps = recogniser.whisper.decoder(heard.encoded).decode(heard.prompt, 5, draft=heard.reading.tokens)
    assert tokens(steps) == heard.reading.tokens[:5]
