import os
import shutil
import weakref
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.rig.speech import PASSWORD, spoken
from wozline.audio import g711
from wozline.config.recognition import DEFAULT_MODEL
from wozline.server import graph_decoder
from wozline.server.graph_decoder import GraphDecoder
from wozline.server.models import whisper_folder
from wozline.server.plain_network import PlainDecoder
from wozline.server.whisper import Whisper


@pytest.fixture(scope="module")
def heard(recogniser):
    return recogniser.hear(g711.decode(spoken(PASSWORD[0])), "it")


def tokens(steps):
    return [step.token for step in steps]


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain") / "model"
    graphs = shutil.ignore_patterns("*.onnx", "*.weights")
    ours = whisper_folder(DEFAULT_MODEL, folder)
    shutil.copytree(ours, folder, ignore=graphs, copy_function=os.symlink)
    return Whisper(folder)


def test_encoder_graph_agrees_with_ctranslate2(recogniser, plain):
    samples = g711.decode(spoken(PASSWORD[0]))
    ours, theirs = (whisper.encode(samples, 6).frames for whisper in (recogniser.whisper, plain))
    assert np.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.99


def test_several_threads_encode_as_one_does():
    whisper = Whisper(whisper_folder("openai/whisper-tiny", Path()), workers=2)
    samples = g711.decode(spoken(PASSWORD[0]))
    one, several = (whisper.encode(samples, 6, hurried).frames for hurried in (False, True))
    assert np.corrcoef(one.ravel(), several.ravel())[0, 1] > 0.999


def test_decoder_graphs_agree_with_ctranslate2(recogniser, plain, heard):
    assert isinstance(recogniser.whisper.decoder(heard.encoded), GraphDecoder)
    decoder = plain.decoder(heard.encoded)
    assert isinstance(decoder, PlainDecoder)
    steps = decoder.decode(heard.prompt, 40, forced=heard.reading.tokens[:4])
    assert tokens(steps) == tokens(heard.reading.steps[4:])
    expected = [step.probability for step in heard.reading.steps[4:]]
    assert [step.probability for step in steps] == pytest.approx(expected, abs=0.15)


def test_token_times_agree_with_ctranslate2(recogniser, plain, heard):
    ours, theirs = (
        whisper.align(heard.encoded, "it", heard.reading.tokens, heard.samples)
        for whisper in (recogniser.whisper, plain)
    )
    assert ours == pytest.approx(theirs, abs=0.11)


def test_only_the_latest_decoder_is_kept_and_no_longer_than_its_audio(recogniser):
    whisper = recogniser.whisper
    first, second = (whisper.encode(np.zeros(80, np.int16), 0.1) for _ in range(2))
    older = weakref.ref(whisper.decoder(first))
    assert whisper.decoder(first) is older()
    newer = weakref.ref(whisper.decoder(second))
    assert not older() and newer()
    del second
    assert not newer()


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


def test_texts_that_share_their_passes_come_out_as_they_do_alone(recogniser, monkeypatch):
    whisper, passes = recogniser.whisper, []
    run = graph_decoder.run
    monkeypatch.setattr(graph_decoder, "run", lambda *given: passes.append(1) or run(*given))
    italian, english = (whisper.prompt("it", task) for task in ("transcribe", "translate"))
    prompted = whisper.prompt("it", "transcribe", whisper.tokenise(" Hotel Aurora."))
    texts = [
        (prompted, 40, (), whisper.tokenise(" Prego digitare la vecchia password")),
        (english, 40),
        (italian, 40, whisper.tokenise(" Grazie")),
        (italian, 1),
    ]
    encoded = whisper.encode(g711.decode(spoken(PASSWORD[0])), 6)
    alone = [whisper.decoder(replace(encoded)).decode(*text) for text in texts]
    passes_alone, decoder = len(passes), whisper.decoder(encoded)
    for text in texts:
        decoder.expect(*text)
    for text, expected in zip(texts, alone, strict=True):
        steps = decoder.decode(*text)
        assert tokens(steps) == tokens(expected)
        assert [step.probability for step in steps] == pytest.approx(
            [s.probability for s in expected], abs=0.1
        )
    assert len(passes) - passes_alone < passes_alone / 2


def test_limit_cuts_the_text_off_even_inside_a_draft(recogniser, heard):
    steps = recogniser.whisper.decoder(heard.encoded).decode(heard.prompt, 5, draft=heard.reading.tokens)
    assert tokens(steps) == heard.reading.tokens[:5]
