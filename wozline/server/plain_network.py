"""Whisper on CTranslate2, for a GPU and for folders that were converted elsewhere."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np

from wozline.server.features import Floats
from wozline.server.network import Step
from wozline.server.padding import Encoded


class PlainNetwork:
    def __init__(self, folder: Path, device: str, workers: int, specials: range):
        self._model = ctranslate2.models.Whisper(
            str(folder), device, compute_type="int8", inter_threads=workers, intra_threads=1
        )
        self._specials = list(specials)
        self.bands: int = self._model.n_mels
        self.multilingual: bool = self._model.is_multilingual

    def encode(self, features: Floats, hurried: bool) -> Floats:
        frames: Floats = np.array(self._model.encode(_batch_of(features), to_cpu=True), np.float32)[0]
        return frames

    def decoder(self, encoded: Encoded) -> "PlainDecoder":
        return PlainDecoder(self._model, encoded, self._specials)


class PlainDecoder:
    def __init__(self, model: Any, encoded: Encoded, specials: list[int]):
        self._model = model
        self._encoded = _batch_of(encoded.expanded())
        self._specials = specials

    def decode(
        self, prompt: list[int], limit: int, forced: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> list[Step]:
        (result,) = self._model.generate(
            self._encoded,
            [[*prompt, *forced]],
            beam_size=1,
            max_length=limit + max(limit, len(prompt)),  # The text gets half of this at most.
            suppress_tokens=[-1, *self._specials],
            return_logits_vocab=True,
        )
        rows = result.logits[0][len(forced) : limit]
        return [Step.choose(np.array(row.to_device(ctranslate2.Device.cpu)).ravel()) for row in rows]

    def expect(
        self, prompt: list[int], limit: int, forced: Sequence[int] = (), draft: Sequence[int] = ()
    ) -> None:
        """CTranslate2 takes one text at a time."""

    def align(self, prompt: list[int], tokens: list[int], frames: int) -> list[int]:
        # It adds the prompt's last token itself, and counts frames of features, two to each of ours.
        (result,) = self._model.align(self._encoded, prompt[:-1], [tokens], 2 * frames)
        firsts = dict(reversed(result.alignments))
        return [firsts.get(index, frames) for index in range(len(tokens) + 1)]


def _batch_of(matrix: Floats) -> Any:
    return ctranslate2.StorageView.from_array(matrix[None])
