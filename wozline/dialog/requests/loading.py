"""Reading requests.toml, and naming its faults."""

import functools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from wozline.config.section import read_toml
from wozline.dialog.requests.forms import FILE, OPTIONAL, PLACEHOLDER, SUMMARY, Form, Forms
from wozline.dialog.requests.reading import Reader
from wozline.dialog.requests.wording import Wording, prompt_in
from wozline.errors import WozlineError, did_you_mean
from wozline.understanding.concepts import Concepts

_CONCEPTS = Path("understanding", "concepts.toml")
_KEYS = 10


@dataclass(frozen=True)
class Requests:
    forms: Forms
    reader: Reader
    prompts: tuple[tuple[str, str], ...]  # each with the place that names it
    fragments: tuple[str, ...]


def load_requests(folder: Path) -> Requests:
    """Quick when called again, unless a file has changed."""
    stats = (path.stat() for path in (folder / FILE, folder / _CONCEPTS) if path.is_file())
    return _loaded(folder, tuple((stat.st_mtime_ns, stat.st_size) for stat in stats))


@functools.lru_cache(maxsize=4)
def _loaded(folder: Path, _versions: object) -> Requests:
    forms = read_toml(folder / FILE, Forms)
    concepts = read_toml(folder / _CONCEPTS, Concepts) if (folder / _CONCEPTS).is_file() else Concepts()
    if faults := [*_unknown_likes(forms)] or [*_slot_faults(forms, concepts), *_type_faults(forms)]:
        raise WozlineError("\n".join(f"{FILE}: {fault}" for fault in faults))
    pieces = Wording(forms).every_piece()
    prompts = [*_questions(forms), *(("a sentence", name) for piece in pieces if (name := prompt_in(piece)))]
    fragments = (piece for piece in pieces if not prompt_in(piece) and any(map(str.isalnum, piece)))
    return Requests(forms, Reader(forms, concepts), tuple(prompts), tuple(fragments))


def _questions(forms: Forms) -> Iterator[tuple[str, str]]:
    yield from ((f"questions.{key}", prompt) for key, prompt in forms.questions if key != "again")
    yield from ((f"slots.{name}", slot.ask) for name, slot in forms.slots.items())
    for name, kind in forms.types.items():
        asks = [kind.which, *(ask for form in kind.forms.values() for ask in form.ask.values())]
        yield from ((f"types.{name}", ask) for ask in dict.fromkeys(asks) if ask)


def _unknown_likes(forms: Forms) -> Iterator[str]:
    firsts: list[str] = []
    for name, slot in forms.declared.items():
        if (slot.kind is None) == (slot.like is None):
            yield f"slots.{name} needs either a kind or like."
        elif slot.like in firsts:
            firsts.remove(slot.like)
        elif slot.like:
            hint = did_you_mean(slot.like, firsts)
            yield f'slots.{name} is like "{slot.like}", which is no slot above it without a twin.{hint}'
        else:
            firsts.append(name)


def _slot_faults(forms: Forms, concepts: Concepts) -> Iterator[str]:
    for name, slot in forms.slots.items():
        if (slot.kind == "choice") != bool(slot.choices):
            yield f"slots.{name} must have choices if, and only if, its kind is choice."
        if name in forms.topics:
            yield f"slots.{name} has the name of a topic."
        yield from _template_faults(f"slots.{name}.say", slot.say, [""])
        if (known := concepts.choices.get(str(slot.concept))) and not slot.like:
            for key in slot.choices.keys() - known.keys():
                hint = did_you_mean(key, known)
                yield f'slots.{name} has the choice "{key}", for which {_CONCEPTS} lists no words.{hint}'
    yield from _template_faults("keypad.option", forms.keypad.option, ["label", "key"])
    yield from _template_faults("speech.date", forms.speech.date, ["day", "month"])
    yield from _template_faults("speech.hour", forms.speech.hour, ["hour", "minutes"])
    yield from _template_faults("speech.full_hour", forms.speech.full_hour, ["hour"])


def _template_faults(place: str, template: str, names: Collection[str]) -> Iterator[str]:
    if set(PLACEHOLDER.findall(template)) != set(names):
        wanted = " and ".join(f"{{{name}}}" for name in names)
        yield (
            f"{place} must hold {wanted}, and no other placeholder."
            if names
            else f"{place} has a placeholder."
        )


def _type_faults(forms: Forms) -> Iterator[str]:
    for type_name, kind in forms.types.items():
        for name, form in kind.forms.items():
            place = f"types.{type_name}.forms.{name}"
            for slot in dict.fromkeys([*form.slots, *form.ask, *form.menu]):
                if slot not in forms.slots:
                    yield f'{place} names "{slot}", which is no slot.{did_you_mean(slot, forms.slots)}'
            if set("[]{}") & set(PLACEHOLDER.sub("", OPTIONAL.sub(r"\1", form.summary))):
                yield f"{place}.summary has a bracket without its partner."
            for key in ("confirm", "answer"):
                # A value that is not read back could not be corrected.
                wanted = form.slots or SUMMARY in getattr(form, key)
                yield from _template_faults(
                    f"{place}.{key}", getattr(form, key), ["summary"] if wanted else []
                )
            yield from _condition_faults(place, form, forms, kind.slots)


def _condition_faults(place: str, form: Form, forms: Forms, slots: Collection[str]) -> Iterator[str]:
    facts = [*forms.topics, *slots]
    facts += [f"{name}={key}" for name in slots if name in forms.slots for key in forms.slots[name].choices]
    for fact in " ".join(form.when).split():
        if fact not in facts:
            hint = did_you_mean(fact, facts)
            yield f'{place}.when names "{fact}", which is no topic, and no slot or choice of its type.{hint}'
    for name, keys in form.menu.items():
        if name in forms.slots and not (
            0 < len(keys) <= _KEYS and set(keys) <= set(forms.slots[name].choices)
        ):
            yield f"{place}.menu.{name} must list one to {_KEYS} of that slot's choices."
