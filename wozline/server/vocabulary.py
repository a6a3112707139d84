"""A study's words and names, as a prompt for Whisper."""

import re
from collections.abc import Sequence

from wozline.errors import WozlineError
from wozline.server.whisper import Whisper

MAX_TOKENS = 120


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


class Vocabulary:
    def __init__(self, entries: Sequence[str], whisper: Whisper) -> None:
        self.tokens = whisper.tokenise(f" {', '.join(entries)}.") if entries else []
        if len(self.tokens) > MAX_TOKENS:
            raise WozlineError(
                f"study.toml: recognition.vocabulary makes {len(self.tokens)} tokens, and the limit is "
                f"{MAX_TOKENS}. Keep the words that are misheard most."
            )
        self._entries = [words_of(entry) for entry in entries]

    def strays(self, text: str) -> set[str]:
        """Words of an entry that the text has without the rest of it."""
        words = words_of(text)
        whole = {
            place
            for entry in self._entries
            for start in range(len(words))
            if words[start : start + len(entry)] == entry
            for place in range(start, start + len(entry))
        }
        offered = {word for entry in self._entries for word in entry}
        return {word for place, word in enumerate(words) if word in offered and place not in whole}
