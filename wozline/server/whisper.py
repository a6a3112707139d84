"""A Whisper model's own operations, on tokens: encode, decode, align."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from wozline.audio.g711 import RATE, Samples
from wozline.errors import WozlineError
from wozline.server.decoders import TEXT_GRAPH, Decoder, GraphDecoder, Graphs, PlainDecoder, batch_of
from wozline.server.features import HOP, Floats, log_mel
from wozline.server.padding import FRAME_RATE, Encoded, Padding

PADDING = "padding.safetensors"

Task = Literal["transcribe", "translate"]


class Whisper:
    """Its methods block, and as many as `workers` threads may call them at once."""

    def __init__(self, folder: Path, device: str = "cpu", workers: int = 1):
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._model = ctranslate2.models.Whisper(
                str(folder), device, compute_type="int8", inter_threads=workers, intra_threads=1
            )
            self.end = self._token("endoftext")
            has_graphs = device == "cpu" and (folder / TEXT_GRAPH).is_file()
            self._graphs = Graphs(folder, self.end) if has_graphs else None
        except Exception as error:  # These libraries' errors share no narrower class.
            raise WozlineError(f"The model in {folder} cannot be loaded on {device}: {error}") from None
        measured = (folder / PADDING).is_file()
        self.padding = Padding.load(folder / PADDING) if measured else Padding.measure(self._frames)
        first, last = self._token("startoftranscript") + 1, self._token("translate")
        known = (self._tokenizer.id_to_token(token) or "" for token in range(first, last))
        self.languages = [name.strip("<|>") for name in known] if self._model.is_multilingual else ["en"]

    def check_language(self, language: str) -> None:
        if language not in self.languages:
            known = ", ".join(sorted(self.languages))
            raise WozlineError(f'This Whisper model does not know the language "{language}", only {known}.')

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
        """The cost follows `window`: the seconds of audio and silence that are really encoded."""
        return self.padding.behind(self._frames(samples, window))

    def decoder(self, encoded: Encoded) -> Decoder:
        if self._graphs:
            return GraphDecoder(self._graphs, encoded)
        return PlainDecoder(self._model, encoded, list(range(self.end + 1, self._tokenizer.get_vocab_size())))

    def align(self, encoded: Encoded, language: str, tokens: list[int], samples: int) -> list[float]:
        """The second at which each token starts, and at which the last one ends."""
        start = self.prompt(language, "transcribe")[:-1]
        (result,) = self._model.align(batch_of(encoded.frames), start, [tokens], samples // HOP)
        first_frames = dict(reversed(result.alignments))
        times = [first_frames.get(index, np.inf) / FRAME_RATE for index in range(len(tokens) + 1)]
        return [min(time, samples / RATE) for time in times]

    def _frames(self, samples: Samples, window: float) -> Floats:
        features = log_mel(samples, 2 * round(window * FRAME_RATE), self._model.n_mels)
        frames: Floats = np.array(self._model.encode(batch_of(features), to_cpu=True), np.float32)[0]
        return frames

    def _token(self, name: str) -> int:
        if (token := self._tokenizer.token_to_id(f"<|{name}|>")) is None:
            raise WozlineError(f"The Whisper model's tokenizer lacks <|{name}|>.")
        return int(token)
