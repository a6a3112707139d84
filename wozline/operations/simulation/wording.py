"""callers.toml: how simulated callers put their scenarios into words."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import Field

from wozline.config.section import Section, read_toml
from wozline.dialog.script import Script
from wozline.errors import WozlineError, did_you_mean
from wozline.study.tasks import PLACEHOLDER, TaskModel, load_task_model

FILE = "callers.toml"

Sentences = Annotated[tuple[Annotated[str, Field(min_length=1, max_length=400)], ...], Field(min_length=1)]


class Replies(Section):
    yes: Sentences
    done: Sentences
    restate: Sentences  # {} is the request


class SlotWording(Section):
    answer: Sentences  # {} is the value
    correct: Sentences


class RequestWording(Section):
    say: Sentences
    forms: tuple[str, ...] = ()  # those of requests.toml whose answer fits; any, if none is named


class Callers(Section):
    festival: str | None = Field(None, pattern=r"^\w+$")
    rewrite: dict[re.Pattern[str], Sentences] = {}
    replies: Replies
    slots: dict[str, SlotWording] = {}  # by a slot's name, or else by its concept
    requests: dict[str, dict[str, RequestWording]]


def load_callers(path: Path, model: TaskModel, script: Script) -> Callers:
    if not path.is_file():
        raise WozlineError(f"{path} does not exist, so simulated callers have no words.")
    callers = read_toml(path, Callers)
    if faults := [*_request_faults(callers, model, script), *_reply_faults(callers)]:
        raise WozlineError("\n".join(f"{path.name}: {fault}" for fault in faults))
    return callers


def require_wordings(callers: Callers, model: TaskModel, file: str) -> None:
    """No fault of the study, which can collect without simulated callers."""
    missing = [
        f"requests.{task}.{sub}" for task, sub in model.subtasks if sub not in callers.requests.get(task, {})
    ]
    missing += [
        f"slots.{name}"
        for name, slot in model.slots.items()
        if callers.slots.keys().isdisjoint((name, slot.concept))
    ]
    if missing:
        raise WozlineError(f"{file} has no wording for {', '.join(missing)}, which scenarios.toml needs.")


def check_callers(folder: Path, script: Script) -> None:
    """The file is optional. Faults of the task model are named by its own check."""
    try:
        model = load_task_model(folder)
    except WozlineError:
        return
    if (folder / FILE).exists():
        load_callers(folder / FILE, model, script)


def _request_faults(callers: Callers, model: TaskModel, script: Script) -> Iterator[str]:
    for task, name in model.subtasks:
        place = f"requests.{task}.{name}"
        if not (request := callers.requests.get(task, {}).get(name)):
            continue
        slots = model.slots_of(model.tasks[task].subtasks[name])
        for slot in sorted(set(PLACEHOLDER.findall(" ".join(request.say))) - set(slots)):
            yield f"{place} says {{{slot}}}, which is not in that scenario.{did_you_mean(slot, slots)}"
        if script.requests:
            kind = script.requests.forms.types.get(task)
            known = kind.forms if kind else {}
            for form in sorted(set(request.forms) - set(known)):
                yield f'{place} names "{form}", which is no form of {task}.{did_you_mean(form, known)}'


def _reply_faults(callers: Callers) -> Iterator[str]:
    filled = {f"slots.{name}": slot.answer + slot.correct for name, slot in callers.slots.items()}
    for place, sentences in (filled | {"replies.restate": callers.replies.restate}).items():
        if any(PLACEHOLDER.findall(sentence) != [""] for sentence in sentences):
            yield f"{place} must hold {{}} once in each sentence."
    for pattern, replacements in callers.rewrite.items():
        for replacement in replacements:
            try:
                pattern.sub(replacement, "")
            except (re.error, IndexError) as error:
                yield f'rewrite of "{pattern.pattern}" cannot give "{replacement}": {error}.'
