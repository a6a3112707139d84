"""An OPUS-MT or NLLB model in CTranslate2's format, from a folder or the Hugging Face hub."""

import json
import math
import re
import threading
from pathlib import Path
from typing import Any, NamedTuple

from wozline.protocol.hypothesis import Translation
from wozline.translation.engines.outside import OutsideTranslator

MARIAN_PIECES = ("source.spm", "target.spm")
NLLB_PIECES = ("sentencepiece.bpe.model",) * 2
HUB_FILES = ["model.bin", "config.json", "*vocabulary.*", "*.spm", NLLB_PIECES[0]]
BEAM = 4

_loading = threading.Lock()
_translators: dict[Path, Any] = {}  # one multilingual model serves several pairs


class _Model(NamedTuple):
    translator: Any
    source_pieces: Any
    target_pieces: Any
    before: list[str]  # the tokens around the source, and those that open the target
    after: list[str]
    opening: list[str]


class NeuralTranslator(OutsideTranslator):
    usual_confidence = 1.0  # times the model's own mean probability of a token
    _model: _Model | None = None

    def check(self) -> None:
        self._loaded()

    def _translate(self, text: str, count: int) -> list[Translation]:
        model = self._loaded()
        # These models learned from single sentences, and tend to drop a second one.
        sentences = model.source_pieces.encode(re.split(r"(?<=\w{4}\.) |(?<=[?!]) ", text), out_type=str)
        results = model.translator.translate_batch(
            [[*model.before, *pieces, *model.after] for pieces in sentences],
            target_prefix=[model.opening] * len(sentences) if model.opening else None,
            beam_size=max(BEAM, count),
            num_hypotheses=count,
            max_decoding_length=10 + 3 * max(map(len, sentences)),
            return_scores=True,
        )
        translations = []
        for rank in range(min(len(result.hypotheses) for result in results)):
            pieces = [piece for result in results for piece in result.hypotheses[rank][len(model.opening) :]]
            likelihood = math.exp(sum(result.scores[rank] for result in results) / len(results))
            if (written := model.target_pieces.decode(pieces)).strip():
                translations.append(self._translation(written, min(1, likelihood)))
        return translations

    def _loaded(self) -> _Model:
        with _loading:
            if self._model is None:
                try:
                    self._model = self._load(self._locate(str(self.settings.ctranslate2)))
                except (RuntimeError, OSError, ValueError) as error:
                    raise self._fault(f'"{self.settings.ctranslate2}" cannot be loaded ({error})') from None
            return self._model

    def _locate(self, name: str) -> Path:
        if (folder := self.folder / Path(name).expanduser()).is_dir():
            return folder
        from huggingface_hub import snapshot_download

        try:
            return Path(snapshot_download(name, allow_patterns=HUB_FILES))
        except Exception as error:  # The hub's client has no one base class for its errors.
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise self._fault(f'"{name}" is not a folder, and the hub did not give it ({cause})') from None

    def _load(self, folder: Path) -> _Model:
        from ctranslate2 import Translator
        from sentencepiece import SentencePieceProcessor

        if not (folder / "model.bin").is_file():
            raise self._fault(f"{folder} has no model.bin. Convert the model with ct2-transformers-converter")
        names = next((n for n in (MARIAN_PIECES, NLLB_PIECES) if (folder / n[0]).is_file()), None)
        if names is None:
            raise self._fault(f"{folder} has neither {MARIAN_PIECES[0]} nor {NLLB_PIECES[0]}")
        source, target = ([code] if (code := self.settings.codes.get(one)) else [] for one in self.pair)
        if names == NLLB_PIECES and not (source and target):
            raise self._fault('NLLB needs the codes of both languages, such as codes = { it = "ita_Latn" }')
        if folder not in _translators:
            _translators[folder] = Translator(str(folder), compute_type="auto", intra_threads=1)
        ends_itself = json.loads((folder / "config.json").read_bytes()).get("add_source_eos")
        # A multilingual OPUS-MT model reads the target's code, where NLLB starts its output with it.
        before, opening = (source, target) if names == NLLB_PIECES else (target, [])
        pieces = [SentencePieceProcessor(model_file=str(folder / name)) for name in names]
        return _Model(
            _translators[folder], pieces[0], pieces[1], before, [] if ends_itself else ["</s>"], opening
        )
