"""Prompts in the order in which a wizard is likely to want them."""

from collections import defaultdict
from collections.abc import Sequence

from wozline.corpus.tallies import folded
from wozline.dialog.repertoire import Repertoire
from wozline.protocol.entries import Entry, Heard
from wozline.study.suggestions.automaton import Automaton, Plan
from wozline.study.suggestions.habits import Habits
from wozline.study.suggestions.situation import NOTHING, REQUEST, UNHEARD, Situation

_TRUST = 2  # wizards' choices that weigh as much as everything known from looser likenesses
_STEM = 5  # letters; enough to match inflected forms without knowing the language
_ECHO = 0.3  # added to a prompt's chance by a word that the caller shares with it alone
_REPEAT = "repeat"

Chances = dict[str, float]


class Ranker:
    def __init__(self, repertoire: Repertoire, habits: Habits, language: str) -> None:
        """`language` is the wizard's."""
        self._prompts, self._script = repertoire.catalogue.prompts, repertoire.script
        self._habits, self._language = habits, language
        self._automaton = self._script.requests and Automaton(self._script.requests, self._prompts)
        self._holding = self._script.trouble.slow
        self._own_task = self._prompts[self._holding].task
        # The dialog's own prompts, such as its greeting, share words with callers but answer nothing.
        answers = {name: prompt for name, prompt in self._prompts.items() if prompt.task != self._own_task}
        self._holders: dict[str, list[str]] = defaultdict(list)
        for name in [name for name, prompt in answers.items() if prompt.hotkey] or answers:
            for stem in _stems(f"{answers[name].text} {answers[name].gloss.get(language, '')}"):
                self._holders[stem].append(name)

    def rank(self, journal: Sequence[Entry]) -> list[str]:
        heard = {entry.turn: entry.hypothesis for entry in journal if isinstance(entry, Heard)}
        meanings = {turn: hypothesis.meaning for turn, hypothesis in heard.items()}
        situation = Situation()
        for entry in journal:
            situation = situation.after(entry, meanings, self._script)
        plan = self._automaton.plan(situation, heard) if self._automaton else Plan()
        chances = self._learned(situation, self._designed(situation, plan))
        turns = [heard[turn] for turn in situation.turns if turn in heard]
        said = [turn.text for turn in turns]
        said += [best.text for turn in turns for best in turn.translations.get(self._language, ())[:1]]
        for name, echo in self._echoes(" ".join(said)).items():
            chances[name] = chances.get(name, 0) + _ECHO * echo
        offered = [name for name in chances if name in self._prompts and name != self._holding]
        return sorted(offered, key=lambda name: -chances[name])

    def _designed(self, situation: Situation, plan: Plan) -> Chances:
        """What the study's own files say, which is all that is known before the first call."""
        last = self._prompts.get(situation.last or "")
        in_task = last is not None and last.task != self._own_task
        spent = {*situation.played, *plan.answered} if in_task else set()
        sources: list[tuple[float, Sequence[str]]] = []
        if situation.said == _REPEAT and situation.last:
            sources.append((4, [situation.last]))
        elif situation.said == REQUEST or (in_task and situation.said not in (NOTHING, UNHEARD)):
            sources.append((4, plan.next))
        if situation.said == REQUEST:
            fitting = [
                name
                for name, prompt in self._prompts.items()
                if prompt.task == situation.type
                and name not in situation.played
                and name not in plan.questions
            ]
            # In the middle of a task, what follows the last prompt is known better than the task's first.
            sources.append((0.5 if last and last.task == situation.type else 2, fitting))
        sources.append((1, [name for name in last.then if name not in spent] if last else []))
        weights: Chances = defaultdict(float)
        for weight, names in sources:
            for place, name in enumerate(names, 1):
                weights[name] += weight / place
        total = sum(weights.values())
        return {name: weight / total for name, weight in weights.items()}

    def _learned(self, situation: Situation, chances: Chances) -> Chances:
        """Each closer likeness takes over as choices gather in it: Dirichlet smoothing, level by level."""
        for likeness in situation.likenesses():
            if chosen := self._habits.get(likeness):
                total = chosen.total() + _TRUST
                chances = {
                    name: (chosen[name] + _TRUST * chances.get(name, 0)) / total
                    for name in {**chances, **chosen}
                }
        return chances

    def _echoes(self, said: str) -> Chances:
        """How much each prompt shares rare words with what the caller said."""
        echoes: Chances = defaultdict(float)
        for stem in sorted(_stems(said) & self._holders.keys()):
            for name in self._holders[stem]:
                echoes[name] += 1 / len(self._holders[stem])
        return {name: min(echo, 1) for name, echo in echoes.items() if echo >= 0.5}


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in folded(text).split() if len(word) >= _STEM}
