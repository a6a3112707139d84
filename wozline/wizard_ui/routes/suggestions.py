"""Which prompts a wizard is likely to want next in a live call, and whether they agreed."""

import asyncio
import functools

from wozline.corpus.tallies import SUGGESTION_PASSED, SUGGESTION_TAKEN
from wozline.protocol.hub import Acted
from wozline.study.suggestions.habits import learn_habits
from wozline.study.suggestions.ranking import Ranker
from wozline.wizard_ui.console import Console
from wozline.wizard_ui.hub import Hub
from wozline.wizard_ui.routes.calls import CallId
from wozline.wizard_ui.routing import WIZARDS, Routes, Visit

PLACES = 4

routes = Routes()


@routes.get("/api/calls/{call}/suggestions", WIZARDS)
async def suggestions(visit: Visit, call: CallId) -> list[str]:
    """Prompts' names, the likeliest first. A call that is not live has none."""
    if (live := visit.console.hub.calls.get(call)) is None:
        return []
    journal = list(live.journal)
    return await asyncio.to_thread(lambda: _ranker(visit.console, call).rank(journal)[:PLACES])


def log_choice(hub: Hub, call: str, wizard: str, chosen: str, suggested: str | None) -> None:
    """`suggested` is what the wizard's screen offered at that moment, which only the browser knows."""
    if suggested and call in hub.calls and hub.calls[call].owner == wizard:
        action = SUGGESTION_TAKEN if chosen == suggested else SUGGESTION_PASSED
        hub.command(Acted(call=call, wizard=wizard, action=action, prompt=suggested))


@functools.lru_cache(maxsize=32)
def _ranker(console: Console, _call: str) -> Ranker:
    """Made anew for each call, which so gains from all the calls before it."""
    repertoire, _fault = console.repertoire()
    with console.corpus.reading() as session:
        habits = learn_habits(session, repertoire.script)
    return Ranker(repertoire, habits, console.study.wizard_language)
