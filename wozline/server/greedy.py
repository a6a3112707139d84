"""One greedy decoding under way, which checks a draft's next tokens along with each step."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wozline.server.features import Floats
from wozline.server.network import Step

_LONGEST_GUESS = 12  # tokens of a draft checked in one pass


class Rules(NamedTuple):
    end: int
    never: list[int]
    never_first: list[int]


class Greedy:
    def __init__(self, rules: Rules, limit: int, forced: Sequence[int], draft: Sequence[int]) -> None:
        self._rules, self._limit, self._draft = rules, limit, draft
        self._ended = False
        self.text = list(forced)
        self.steps: list[Step] = []

    @property
    def done(self) -> bool:
        return self._ended or len(self.text) >= self._limit

    @property
    def guess(self) -> list[int]:
        return self._continuation()[: min(_LONGEST_GUESS, self._limit - len(self.text) - 1)]

    def take(self, rows: Floats) -> None:
        """The logits after the text, and after each token of the guess."""
        for logits, guessed in zip(rows, [*self.guess, None], strict=True):
            logits[self._rules.never if self.text else self._rules.never_first] = -np.inf
            self.steps.append(step := Step.choose(logits))
            if step.token == self._rules.end:
                self._ended = True
                return
            self.text.append(step.token)
            if step.token != guessed:
                return

    def _continuation(self) -> list[int]:
        """What the draft has next, found again by the text's last token after the two have differed."""
        draft, text = self._draft, self.text
        if not text:
            return list(draft)
        matches = [index + 1 for index, token in enumerate(draft) if token == text[-1]]
        return list(draft[min(matches, key=lambda index: abs(index - len(text))) :]) if matches else []
