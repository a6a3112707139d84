"""The notation of one rule: columns, weight, variants, aligned choices, references and features."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, pairwise

from wozline.errors import WozlineError
from wozline.translation.grammar.inflection import parse_features
from wozline.translation.grammar.scheme import GAP, Reference, Rule, Section, Side

MOST_WORDINGS = 500
MOST_NESTED_VARIANTS = 10
CATEGORY = r"[A-Z](?:[A-Z_]*[A-Z])?"
LABEL = r"[a-z][a-z0-9_]*"
# An aligned choice becomes a category of its own, named for its place and number.
CHOICE_MARK = "#"

WEIGHT = re.compile(r"(\d{1,6}(?:\.\d{1,6})?)\* ")
CHOICE = re.compile(r"\[(?:#(\d) )?([^\[\]]*)\]")
NAME = rf"(?:{CATEGORY}|{CHOICE_MARK})\d*"
REFERENCE = re.compile(rf"<({NAME})(?::([^<>=]+))?(?:=({LABEL}))?>")
FEATURES = re.compile(r"\{([^{}]*)\}")


def parse_rule(line: str, languages: list[str], section: Section, place: str) -> list[Rule]:
    """The rule on a line, followed by a rule for each option of its aligned choices."""
    weight = 1.0
    if weighted := WEIGHT.match(line):
        weight, line = float(weighted[1]), line[weighted.end() :]
        if not weight:
            raise WozlineError("a weight must be above zero. Start the line with # to leave it out.")
    columns = line.split("|")
    if len(columns) == 1:
        columns *= len(languages)
    if len(columns) != len(languages):
        raise WozlineError(f"there are {len(columns)} columns, for the languages {', '.join(languages)}.")

    choices: dict[str, dict[str, list[str]]] = {}
    texts = {
        language: _lift_choices(column, language, choices)
        for language, column in zip(languages, columns, strict=True)
    }
    rules = [_build_rule(texts, section, weight, place)]
    for name, options in choices.items():
        if len({len(listed) for listed in options.values()}) > 1:
            counts = ", ".join(f"{len(listed)} in {language}" for language, listed in options.items())
            raise WozlineError(f"the choice [{name}] has different numbers of options: {counts}.")
        for option in zip(*options.values(), strict=True):
            rules.append(
                _build_rule(dict(zip(options, option, strict=True)), Section((place + name,)), 1, place)
            )
    return rules


def _lift_choices(column: str, language: str, choices: dict[str, dict[str, list[str]]]) -> str:
    positions = count(1)

    def lift(choice: re.Match[str]) -> str:
        position = next(positions)
        name = f"{CHOICE_MARK}{choice[1] or position}"
        if language in choices.setdefault(name, {}):
            raise WozlineError(f"two choices in the {language} column are numbered {name}.")
        choices[name][language] = _split_options(choice[2])
        return f"<{name}>"

    return CHOICE.sub(lift, column)


def _build_rule(texts: dict[str, str], section: Section, weight: float, place: str) -> Rule:
    sides = {language: [_parse_side(one) for one in _expand(text)] for language, text in texts.items()}
    first_language = next(iter(sides))
    names = _names(sides[first_language][0])
    for language, wordings in sides.items():
        for side in wordings:
            if odd := _names(side).keys() ^ names.keys():
                raise WozlineError(
                    f"<{min(odd)}> is not in every wording: compare the {language} column "
                    f"with the first wording in {first_language}."
                )
    children = {
        name: place + name if name.startswith(CHOICE_MARK) else name.rstrip("0123456789") for name in names
    }
    return Rule(place, section, weight, sides, children)


def _names(side: Side) -> dict[str, None]:
    written = [reference.name for reference in side.references]
    return dict.fromkeys(written + [name for reference in side.references for name in reference.agrees_with])


def _outer_marks(text: str) -> Iterator[tuple[int, str]]:
    """The slashes outside any parentheses, and the outermost parentheses."""
    depth = 0
    for mark in re.finditer(r"[()/]", text):
        depth -= mark[0] == ")"
        if depth < 0:
            raise WozlineError('a ")" closes nothing.')
        if depth == 0:
            yield mark.start(), mark[0]
        depth += mark[0] == "("
        if depth > MOST_NESTED_VARIANTS:
            raise WozlineError(f"variants are nested more than {MOST_NESTED_VARIANTS} deep.")
    if depth:
        raise WozlineError('a "(" is never closed.')


def _split_options(text: str) -> list[str]:
    cuts = [-1, *(at for at, mark in _outer_marks(text) if mark == "/"), len(text)]
    return [text[start + 1 : end] for start, end in pairwise(cuts)]


def _expand(text: str) -> list[str]:
    """Every wording of a text with (free/variants); the one made of first options comes first."""
    brackets = [at for at, mark in _outer_marks(text) if mark != "/"]
    wordings, done = [""], 0
    for start, end in zip(brackets[::2], brackets[1::2], strict=True):
        options = [one for option in _split_options(text[start + 1 : end]) for one in _expand(option)]
        if len(wordings) * len(options) > MOST_WORDINGS:
            raise WozlineError(f"a column has more than {MOST_WORDINGS} wordings. Move some to a category.")
        wordings = [wording + text[done:start] + option for wording in wordings for option in options]
        done = end + 1
    return [wording + text[done:] for wording in wordings]


def _parse_side(text: str) -> Side:
    references = tuple(_parse_reference(*found) for found in REFERENCE.findall(text))
    declared = FEATURES.findall(text)
    text = " ".join(FEATURES.sub("", REFERENCE.sub(GAP, text)).split())
    if stray := re.search(r"[<>{}\[\]][^ \0]*", text):
        raise WozlineError(f'"{stray[0]}" is not a <CATEGORY>, a [choice/of words] or a {{feature}}.')
    return Side(text, references, parse_features(".".join(declared)) if declared else None)


@lru_cache(maxsize=4096)
def _parse_reference(name: str, listed: str, concept: str) -> Reference:
    items = listed.split(".")
    agreements = tuple(item[1:] for item in items if re.fullmatch(f"@{NAME}", item))
    features = [item for item in items if item != "$" and item[1:] not in agreements]
    return Reference(name, parse_features(".".join(features)), agreements, "$" in items, concept or None)
