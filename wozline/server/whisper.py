"""A Whisper model's own operations, on tokens: encode, decode, align."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from wozline.audio.g711 import RATE, Samples
from wozline.errors import WozlineError, did_you_mean
from wozline.server.decoders import TEXT_GRAPH, Decoder, GraphDecoder, Graphs, PlainDecoder
from wozline.server.features import HOP, log_mel

FULL_WINDOW = 30.0  # seconds
MAX_TOKENS = 448  # prompt included

Task = Literal["transcribe", "translate"]
Encoded = Any  # a ctranslate2.StorageView


class Whisper:
    """Its methods block, and as many as `workers` threads may call them at once."""

    def __init__(self, folder: Path, device: str, workers: int):
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._model = ctranslate2.models.Whisper(
                str(folder), device, compute_type="int8", inter_threads=workers, intra_threads=1
            )
        except Exception as error:  # The tokenizers library raises plain exceptions.
            raise WozlineError(
                f"The Whisper model in {folder} cannot be loaded on {device}: {error}"
            ) from None
        self.end = self._token("endoftext")
        has_graphs = device == "cpu" and (folder / TEXT_GRAPH).is_file()
        self._graphs = Graphs(folder, self.end, 1) if has_graphs else None
        first, last = self._token("startoftranscript") + 1, self._token("translate")
        known = (self._tokenizer.id_to_token(token).strip("<|>") for token in range(first, last))
        self.languages = tuple(known) if self._model.is_multilingual else ("en",)

    def check_language(self, language: str) -> None:
        if language not in self.languages:
            hint = did_you_mean(language, self.languages)
            raise WozlineError(f'This Whisper model does not know the language "{language}".{hint}')

    def tokenise(self, text: str) -> list[int]:
        tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
        return [token for token in tokens if token < self.end]

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def prompt(self, language: str, task: Task, context: Sequence[int] = ()) -> list[int]:
        """What the decoder is given first. It takes `context` for the text that came before."""
        before = [self._token("startofprev"), *context] if context else []
        choices = (language, task) if self._model.is_multilingual else ()
        return before + [self._token(name) for name in ("startoftranscript", *choices, "notimestamps")]

    def encode(self, samples: Samples, window: float) -> Encoded:
        """The cost follows `window`: the seconds that the audio is padded to."""
        features = log_mel(samples, 2 * round(window * 50), self._model.n_mels)
        return self._model.encode(ctranslate2.StorageView.from_array(features[None]))

    def decoder(self, encoded: Encoded) -> Decoder:
        if self._graphs:
            return GraphDecoder(self._graphs, np.asarray(encoded)[0])
        return PlainDecoder(self._model, encoded, list(range(self.end + 1, self._tokenizer.get_vocab_size())))

    def align(self, encoded: Encoded, language: str, tokens: list[int], samples: int) -> list[float]:
        """The second at which each token starts, and at which the last one ends."""
        start = self.prompt(language, "transcribe")[:-1]
        (result,) = self._model.align(encoded, start, [tokens], samples // HOP)
        first_frames = dict(reversed(result.alignments))
        times = [first_frames.get(index, np.inf) / 50 for index in range(len(tokens) + 1)]
        return [min(time, samples / RATE) for time in times]

    def _token(self, name: str) -> int:
        return int(self._tokenizer.token_to_id(f"<|{name}|>"))
