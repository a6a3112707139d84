"""The console's pages. Each has its browser code in static/pages/NAME/, and its routes in routes/."""

from dataclasses import dataclass

from wozline.wizard_ui.routes import (
    accounts,
    calls,
    dashboard,
    desk,
    labels,
    lexicon,
    live,
    memory,
    releases,
    scenarios,
    speakers,
    speech,
    studio,
    suggestions,
    turns,
    validation,
)
from wozline.wizard_ui.routing import ADMINS, EVERYONE, WIZARDS, Roles, Routes


@dataclass(frozen=True)
class Page:
    name: str
    title: str
    icon: str
    roles: Roles  # who sees it in the navigation; each route checks for itself
    routes: tuple[Routes, ...]


PAGES = (
    Page("live", "Live", "headset", WIZARDS, (live.routes, speech.routes, suggestions.routes)),
    Page("dashboard", "Dashboard", "chart-line", WIZARDS, (dashboard.routes,)),
    Page("calls", "Calls", "history", EVERYONE, (calls.routes, turns.routes)),
    Page("desk", "Desk", "pen-line", EVERYONE, (desk.routes, labels.routes)),
    Page("lexicon", "Lexicon", "book-a", EVERYONE, (lexicon.routes,)),
    Page("validation", "Validation", "clipboard-check", EVERYONE, (validation.routes,)),
    Page("releases", "Releases", "package", ADMINS, (releases.routes,)),
    Page("speakers", "Speakers", "contact", ADMINS, (speakers.routes,)),
    Page("scenarios", "Scenarios", "images", EVERYONE, (scenarios.routes,)),
    Page("memory", "Memory", "languages", EVERYONE, (memory.routes,)),
    Page("studio", "Prompts", "audio-lines", ADMINS, (studio.routes,)),
    Page("accounts", "Team", "users", ADMINS, (accounts.routes,)),
)
