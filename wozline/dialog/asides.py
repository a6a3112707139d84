"""The keypad exchanges before and after the conversation. While one lasts, it alone has the floor."""

from abc import ABC, abstractmethod
from collections import deque

from wozline.config.lines import CallSettings
from wozline.dialog.events import Action, CodeRefused, Identified, Identify, Play, Score, Stop
from wozline.dialog.script import CodePrompts, FarewellPrompts

CODE_LENGTH = 9
_SCORES = ("1", "2", "3", "4", "5")
_AGAIN = "*"


class Aside(ABC):
    over = False

    @abstractmethod
    def press(self, key: str) -> list[Action]: ...

    @abstractmethod
    def go_on(self, quiet: float) -> list[Action]:
        """Nothing has been played or pressed for `quiet` seconds."""


class Reception(Aside):
    """Finds out who is calling, and tells them their scenario."""

    def __init__(self, prompts: CodePrompts | None, hold: str, settings: CallSettings) -> None:
        self.admitted = False
        self._prompts = prompts
        self._hold = hold
        self._settings = settings
        self._digits = ""
        self._checking = False
        self._tries = 0
        self._to_say: deque[Play] = deque()

    def start(self, known: bool) -> list[Action]:
        """A caller who came by their personal link is `known`, and keys nothing."""
        return [Play(self._prompts.prompt)] if self._prompts and not known else self._check(None)

    def press(self, key: str) -> list[Action]:
        if self._checking or self.admitted or self.over:
            return []
        if key == _AGAIN:
            self._digits = ""
        elif key == "#" and self._digits:
            return self._refuse()
        elif key.isdigit():
            self._digits += key
            return self._check(self._digits) if len(self._digits) == CODE_LENGTH else [Stop()]
        return []

    def hear(self, verdict: Identified | CodeRefused) -> list[Action]:
        self._checking = False
        if isinstance(verdict, CodeRefused):
            return self._refuse()
        self.admitted = True
        if prompts := self._prompts:
            # The line stays muted while these play, which outlasts the tone of the last digit.
            if self._digits:
                self._to_say.append(Play(prompts.right))
            if verdict.position and prompts.scenario:
                self._to_say.append(Play(prompts.scenario, numbers=(verdict.position,)))
            elif verdict.all_done and prompts.all_done:
                self._to_say.append(Play(prompts.all_done))
        return [Stop()]

    def go_on(self, quiet: float) -> list[Action]:
        if self.admitted:
            self.over = not self._to_say
            return [] if self.over else [self._to_say.popleft()]
        if self._checking:
            return [Play(self._hold)] if quiet >= self._settings.hold_seconds else []
        return self._refuse() if quiet >= self._settings.silence_seconds else []

    def _check(self, code: str | None) -> list[Action]:
        self._checking = True
        return [Identify(code)]

    def _refuse(self) -> list[Action]:
        keyed, self._digits = self._digits, ""
        self._tries += 1
        if not self._prompts or self._tries >= self._prompts.tries:
            self.over = True
            return [Stop()]
        return [Play(self._prompts.wrong if keyed else self._prompts.prompt)]


class Farewell(Aside):
    """A guest's reference, the questionnaire and the debrief, so the earlier matters more."""

    def __init__(
        self,
        prompts: FarewellPrompts,
        settings: CallSettings,
        *,
        reference: str | None,
        ask: bool,
        debrief: bool,
    ) -> None:
        self._patience = settings.silence_seconds
        self._steps: deque[tuple[Play, str | None]] = deque()  # each with its question's name, if it is one
        self._reference: Play | None = None
        if reference and prompts.reference:
            self._reference = Play(prompts.reference, numbers=tuple(map(int, reference)))
            self._steps.append((self._reference, None))
        if ask:
            self._steps += [(Play(prompt), name) for name, prompt in prompts.questions.items()]
        if debrief and prompts.debrief:
            self._steps.append((Play(prompts.debrief), None))
        self._current: tuple[Play, str | None] | None = None

    def press(self, key: str) -> list[Action]:
        if key == _AGAIN and self._reference:
            if self._current and self._current[0] != self._reference:
                self._steps.appendleft(self._current)
            self._steps.appendleft((self._reference, None))
            return self._next()
        if self._current and (question := self._current[1]) and key in _SCORES:
            return [Score(question, int(key)), *self._next()]
        return []

    def go_on(self, quiet: float) -> list[Action]:
        if self._current and self._current[1]:
            if quiet < self._patience:
                return []
            # Whoever lets one question pass is spared the others.
            self._steps = deque(step for step in self._steps if not step[1])
        return self._next()

    def _next(self) -> list[Action]:
        self._current = self._steps.popleft() if self._steps else None
        self.over = self._current is None
        return [self._current[0]] if self._current else []
