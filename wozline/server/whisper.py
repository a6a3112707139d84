"""A Whisper model's own operations, on tokens: encode, decode, align."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from tokenizers import Tokenizer

from wozline.audio.g711 import RATE, Samples
from wozline.errors import WozlineError
from wozline.server.features import Floats, log_mel
from wozline.server.graph_network import GRAPHS, GraphNetwork
from wozline.server.network import Decoder, Network
from wozline.server.padding import FRAME_RATE, Encoded, Padding

PADDING = "padding.safetensors"

Task = Literal["transcribe", "translate"]


class TokenWord(NamedTuple):
    text: str
    start: int  # the place of its first token
    spoken: list[int]  # the places of its tokens but punctuation, since doubt about a comma does not count


class Whisper:
    """Its methods block, and as many as `workers` threads may call them at once."""

    def __init__(self, folder: Path, device: str = "cpu", workers: int = 1):
        try:
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self.end = self._token("endoftext")
            self._network = self._load(folder, device, workers)
        except Exception as error:  # These libraries' errors share no narrower class.
            raise WozlineError(f"The model in {folder} cannot be loaded on {device}: {error}") from None
        measured = (folder / PADDING).is_file()
        self.padding = Padding.load(folder / PADDING) if measured else Padding.measure(self._frames)
        first, last = self._token("startoftranscript") + 1, self._token("translate")
        known = (self._tokenizer.id_to_token(token) or "" for token in range(first, last))
        self.languages = [name.strip("<|>") for name in known] if self._network.multilingual else ["en"]

    def check_language(self, language: str) -> None:
        if language not in self.languages:
            known = ", ".join(sorted(self.languages))
            raise WozlineError(f'This Whisper model does not know the language "{language}", only {known}.')

    def tokenise(self, text: str) -> list[int]:
        tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
        return [token for token in tokens if token < self.end]

    def text(self, tokens: Sequence[int]) -> str:
        return str(self._tokenizer.decode(list(tokens)))

    def words(self, tokens: Sequence[int]) -> list[TokenWord]:
        texts = [self.text([token]) for token in tokens]
        starts = [index for index, text in enumerate(texts) if not index or text[:1].isspace()]
        words = []
        for start, end in pairwise([*starts, len(texts)]):
            spoken = [index for index in range(start, end) if any(map(str.isalnum, texts[index]))]
            text = " ".join(self.text(tokens[start:end]).split())
            words.append(TokenWord(text, start, spoken or list(range(start, end))))
        return [word for word in words if word.text]

    def prompt(self, language: str, task: Task, context: Sequence[int] = ()) -> list[int]:
        """What the decoder is given first. It takes `context` for the text that came before."""
        before = [self._token("startofprev"), *context] if context else []
        choices = (language, task) if self._network.multilingual else ()
        return before + [self._token(name) for name in ("startoftranscript", *choices, "notimestamps")]

    def encode(self, samples: Samples, window: float, hurried: bool = False) -> Encoded:
        """The cost follows `window`: the seconds of audio and silence that are really encoded."""
        return self.padding.behind(self._frames(samples, window, hurried))

    def decoder(self, encoded: Encoded) -> Decoder:
        return self._network.decoder(encoded)

    def align(self, encoded: Encoded, language: str, tokens: list[int], samples: int) -> list[float]:
        """The second at which each token starts, and at which the last one ends."""
        prompt, frames = self.prompt(language, "transcribe"), samples * FRAME_RATE // RATE
        return [frame / FRAME_RATE for frame in self.decoder(encoded).align(prompt, tokens, frames)]

    def _frames(self, samples: Samples, window: float, hurried: bool = False) -> Floats:
        features = log_mel(samples, 2 * round(window * FRAME_RATE), self._network.bands)
        return self._network.encode(features, hurried)

    def _load(self, folder: Path, device: str, workers: int) -> Network:
        if device == "cpu" and all((folder / name).is_file() for name in GRAPHS):
            return GraphNetwork(folder, workers, self.end)
        from wozline.server.plain_network import PlainNetwork  # slow to import, and large

        return PlainNetwork(folder, device, workers, range(self.end + 1, self._tokenizer.get_vocab_size()))

    def _token(self, name: str) -> int:
        if (token := self._tokenizer.token_to_id(f"<|{name}|>")) is None:
            raise WozlineError(f"The Whisper model's tokenizer lacks <|{name}|>.")
        return int(token)
