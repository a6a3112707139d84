"""After a call: what the automaton understood, against the scenario, which it never saw."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal, NamedTuple

from wozline.protocol.entries import RequestState

Verdict = Literal["success", "partial", "failure"]
Slots = Mapping[str, Mapping[str, Any]]  # a scenario's, each with its concept and value


class Score(NamedTuple):
    verdict: Verdict
    details: dict[str, Any]  # none of the caller's words, so there is nothing to redact


def score(task: str, slots: Slots, standings: Iterable[RequestState], forms: Collection[str] = ()) -> Score:
    """The request that came nearest counts, as it stood last. With `forms`, only their answers fit."""
    requests = list({standing.number: standing for standing in standings}.values())

    def answers(request: RequestState) -> bool:
        return request.status == "answered" and bool(request.form in forms if forms else request.form)

    best = max(
        requests,
        key=lambda one: (one.type == task, sum(slots_right(one, slots).values()), answers(one)),
        default=RequestState(number=0, status="dropped"),
    )
    answered, found = answers(best), slots_right(best, slots)
    verdict: Verdict = "failure"
    if best.type == task and 2 * sum(found.values()) >= len(found):
        verdict = "success" if answered and all(found.values()) else "partial"
    others = sum(one.status == "answered" for one in requests if one is not best)
    return Score(verdict, {"task": best.type == task, "answered": answered, "slots": found, "others": others})


def slots_right(request: RequestState, slots: Slots) -> dict[str, bool]:
    return {name: slot["value"] in _understood(request, name, slots) for name, slot in slots.items()}


def _understood(request: RequestState, name: str, slots: Slots) -> list[Any]:
    """Slots pair up by name, so an old date is not taken for the new one, and else by concept."""
    if name in request.values:
        return [request.values[name]]
    return [
        value
        for other, value in request.values.items()
        if other not in slots and request.concepts.get(other) == slots[name]["concept"]
    ]
