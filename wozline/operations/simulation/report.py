"""How simulated calls went."""

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from wozline.dialog.requests.scoring import Score, score
from wozline.operations.simulation.persona import Persona, Reply
from wozline.protocol.entries import RequestState


@dataclass
class Outcome:
    persona: Persona
    call: str | None = None
    ended: bool = False  # the dialog came to one of its ends; otherwise the call is stuck
    standings: list[RequestState] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)  # seconds from the end of speech to the reply
    lines: list[tuple[str, str]] = field(
        default_factory=list
    )  # station, caller, keys or heard, and the words

    @property
    def score(self) -> Score:
        return self.persona.score(self.standings)

    @property
    def turns(self) -> int:
        return sum(bool(reply.text) for reply in self.replies)

    @property
    def used_keypad(self) -> bool:
        return any(reply.keys for reply in self.replies)

    def add(self, reply: Reply) -> None:
        self.replies.append(reply)
        self.lines.append(("caller", reply.text) if reply.text else ("keys", reply.keys))

    def describe(self) -> dict[str, Any]:
        scenario, (verdict, details) = self.persona.scenario, self.score
        return {
            "call": self.call,
            "task": scenario.task,
            "subtask": scenario.subtask,
            "scenario": scenario.text,
            "verdict": verdict,
            "score": details,
            "stuck": not self.ended,
            "turns": self.turns,
            "delays": [round(delay, 2) for delay in self.delays],
            "dialog": self.lines,
        }


def summarise(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    scores = [outcome.score for outcome in outcomes]
    verdicts = Counter(verdict for verdict, _ in scores)
    tasks = [outcome.persona.scenario.task for outcome in outcomes]
    won = Counter(task for task, (verdict, _) in zip(tasks, scores, strict=True) if verdict == "success")
    delays = sorted(delay for outcome in outcomes for delay in outcome.delays)
    return {
        "calls": len(outcomes),
        **{verdict: verdicts[verdict] for verdict in ("success", "partial", "failure")},
        "stuck": sum(not outcome.ended for outcome in outcomes),
        "by_task": {
            task: {"calls": calls, "success": won[task]} for task, calls in sorted(Counter(tasks).items())
        },
        "success_by_voice": sum(
            verdict == "success" and not outcome.used_keypad
            for outcome, (verdict, _) in zip(outcomes, scores, strict=True)
        ),
        "success_if_swapped": _swapped(outcomes),
        "wrong_answer_first": sum(bool(details["others"]) for _, details in scores),
        "used_keypad": sum(outcome.used_keypad for outcome in outcomes),
        "turns": statistics.mean(outcome.turns for outcome in outcomes),
        "delay_median": statistics.median(delays) if delays else None,
        "delay_90": delays[len(delays) * 9 // 10] if delays else None,
    }


def _swapped(outcomes: Sequence[Outcome]) -> float | None:
    """The share of successes when calls are scored against each other's scenarios: what chance gives."""
    others = range(1, min(len(outcomes), 50))
    verdicts = [
        score(scenario.task, scenario.slots, outcome.standings).verdict
        for at, outcome in enumerate(outcomes)
        for scenario in (outcomes[at - back].persona.scenario for back in others)
    ]
    return verdicts.count("success") / len(verdicts) if verdicts else None
