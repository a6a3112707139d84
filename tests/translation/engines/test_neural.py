"""These use a tiny transformer with set weights, in the folder layouts of OPUS-MT and NLLB."""

import io

import numpy as np
import pytest
from ctranslate2.specs import TransformerSpec
from huggingface_hub import constants
from sentencepiece import SentencePieceTrainer

from wozline.config.translation import EngineSettings
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Transcript
from wozline.translation.engines import outside_engine

CODES = {"it": "ita_Latn", "en": "eng_Latn", "es": "spa_Latn"}
WORDS = {"it": ["camera!", "chiave!"], "en": ["room!", "key!"], "es": ["cuarto!", "llave!"]}
TOKENS = [
    "<unk>",
    "<s>",
    "</s>",
    *CODES.values(),
    *(f"▁{word}" for words in WORDS.values() for word in words),
]
SIZE = 32


def write_model(folder, *piece_files):
    """Translates one word. The last token chooses the language, and attention to the source the word."""
    place = {token.lstrip("▁"): index for index, token in enumerate(TOKENS)}
    lexicon, following = np.zeros((2, SIZE, SIZE), np.float32)
    for language, openers in (("en", ["<s>", "eng_Latn"]), ("es", ["spa_Latn"])):
        for source, word in zip(WORDS["it"], WORDS[language], strict=True):
            lexicon[16 + place[word], place[source]] = 1
            following[place[word], list(map(place.get, openers))] = 3
            following[place[word], 16 + place[word]] = 3
            following[place["</s>"], place[word]] = 12
    for weights in (lexicon, following):
        weights[:, -1] = -weights.sum(axis=1)  # cancels the mean that layer normalisation takes off
    spec = TransformerSpec.from_config(1, 1)
    identity, nothing = np.eye(SIZE, dtype=np.float32), np.zeros((SIZE, SIZE), np.float32)
    for stack, embeddings in (
        (spec.encoder, spec.encoder.embeddings[0]),
        (spec.decoder, spec.decoder.embeddings),
    ):
        (layer,) = stack.layer
        embeddings.weight = identity[: len(TOKENS)].copy()
        stack.position_encodings.encodings = np.zeros((64, SIZE), np.float32)
        layer.self_attention.linear[0].weight = np.vstack([nothing] * 3)
        for linear in (layer.self_attention.linear[1], layer.ffn.linear_0, layer.ffn.linear_1):
            linear.weight = nothing.copy()
        parts = [
            stack,
            layer.self_attention,
            layer.ffn,
            *([layer.attention] if stack is spec.decoder else []),
        ]
        for part in parts:
            part.layer_norm.gamma, part.layer_norm.beta = np.ones(SIZE, np.float32), nothing[0].copy()
    for linear, weight in zip(
        layer.attention.linear, (nothing, np.vstack([nothing, lexicon]), identity), strict=True
    ):
        linear.weight = weight.copy()
    spec.decoder.projection.weight = following[: len(TOKENS)]
    spec.register_source_vocabulary(TOKENS)
    spec.register_target_vocabulary(TOKENS)
    spec.validate()
    folder.mkdir(parents=True)
    spec.save(str(folder))
    pieces, words = io.BytesIO(), [word for words in WORDS.values() for word in words]
    options = {"model_type": "word", "vocab_size": 3 + len(words), "minloglevel": 2}
    SentencePieceTrainer.train(sentence_iterator=iter(words), model_writer=pieces, **options)
    for name in piece_files:
        (folder / name).write_bytes(pieces.getvalue())


def translate(folder, name, text, target="en", count=1, **settings):
    engine = outside_engine("neural", EngineSettings(ctranslate2=name, **settings), ("it", target), folder)
    return engine.translate([Transcript(text=text, confidence=1)], count)


def test_opus_folder_translates_each_sentence_with_alternatives(tmp_path):
    write_model(tmp_path / "opus", "source.spm", "target.spm")
    best, second = translate(tmp_path, "opus", "chiave! camera!", count=2)
    assert best.text == "key! room!"
    assert 1 >= best.confidence > second.confidence > 0


@pytest.mark.parametrize(("target", "expected"), [("en", "key!"), ("es", "llave!")])
def test_nllb_folder_translates_to_the_language_of_the_code(tmp_path, target, expected):
    write_model(tmp_path / "nllb", "sentencepiece.bpe.model")
    assert translate(tmp_path, "nllb", "chiave!", target, codes=CODES)[0].text == expected
    with pytest.raises(WozlineError, match="codes of both languages"):
        translate(tmp_path, "nllb", "chiave!", target)


def test_hub_name_is_found_through_the_hubs_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    repository, commit = tmp_path / "models--someone--opus", "0" * 40
    write_model(repository / "snapshots" / commit, "source.spm", "target.spm")
    (repository / "refs").mkdir()
    (repository / "refs" / "main").write_text(commit)
    assert translate(tmp_path, "someone/opus", "camera!")[0].text == "room!"
    with pytest.raises(WozlineError, match="is not a folder, and the hub did not give it"):
        translate(tmp_path, "someone/absent", "camera!")


def test_unconverted_or_damaged_model_is_named(tmp_path):
    write_model(tmp_path / "opus", "source.spm", "target.spm")
    (tmp_path / "opus" / "model.bin").write_bytes(b"")
    with pytest.raises(WozlineError, match="cannot be loaded"):
        translate(tmp_path, "opus", "camera!")
    with pytest.raises(WozlineError, match="ct2-transformers-converter"):
        translate(tmp_path, ".", "camera!")
