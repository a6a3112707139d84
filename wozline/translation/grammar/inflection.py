"""Paradigms: the forms of a word, worked out from its ending."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wozline.errors import WozlineError

Features = frozenset[str]

LONGEST_FORM = 100
MOST_LINKED_FORMS = 20
FORM_LINK = re.compile(r"\{([^{}]*)\}")


def parse_features(text: str) -> Features:
    """`pres.p1` as a set. `base` is the name of the form that has no feature."""
    names = text.split(".") if text else []
    for name in names:
        if not re.fullmatch(r"[a-z][a-z0-9]*", name):
            raise WozlineError(f'"{text}" is not a list of lower-case features, such as pres.pl.')
    return frozenset(names) - {"base"}


@dataclass
class Pattern:
    """What a paradigm says of one word, or of all words with one ending."""

    features: Features | None = None
    forms: dict[Features, str] = field(default_factory=dict)


@dataclass
class Paradigm:
    head_is_last: bool = False
    series: list[Features] = field(default_factory=list)
    patterns: dict[str, Pattern] = field(default_factory=dict)

    def read(self, line: str) -> None:
        """Take in one line of a paradigm's section."""
        names, colon, rest = line.partition(":")
        if not colon:
            raise WozlineError('a paradigm\'s line reads "*ending: form=template ...".')
        if names == "series":
            self.series = [parse_features(name) for name in rest.split()]
        elif names == "head":
            if rest.strip() not in ("first", "last"):
                raise WozlineError(f'the head is "first" or "last", not "{rest.strip()}".')
            self.head_is_last = rest.strip() == "last"
        else:
            for name in names.split():
                pattern = self.patterns.setdefault(name, Pattern())
                for item in rest.split():
                    self._read_item(item, pattern)
                word = Word(name.lstrip("*"), self)
                for features in pattern.forms:
                    word.form(features)

    def _read_item(self, item: str, pattern: Pattern) -> None:
        if inherent := FORM_LINK.fullmatch(item):
            pattern.features = parse_features(inherent[1])
            return
        name, equals, text = item.partition("=")
        if not equals:
            raise WozlineError(f'"{item}" should read form=template, with _ for a space.')
        templates = text.replace("_", " ").split(",")
        if len(templates) not in (1, len(self.series)):
            raise WozlineError(f"{name} lists {len(templates)} forms, and the series has {len(self.series)}.")
        members = self.series if len(templates) > 1 else [Features()]
        for member, template in zip(members, templates, strict=True):
            pattern.forms[parse_features(name) | member] = template

    def matches(self, word: str) -> Iterator[tuple[str, Pattern]]:
        """The patterns that fit a word, each with its stem, from the most general to the most particular."""
        for cut in range(len(word), -1, -1):
            if pattern := self.patterns.get("*" + word[cut:]):
                yield word[:cut], pattern
        if pattern := self.patterns.get(word):
            yield word, pattern

    def named_features(self) -> Features:
        patterns = self.patterns.values()
        return Features().union(*(form for p in patterns for form in [*p.forms, p.features or ()]))


class Word:
    """A word with the forms and inherent features (a gender, say) that its paradigm gives it."""

    def __init__(self, text: str, paradigm: Paradigm) -> None:
        self.features = Features()
        self._templates = {Features(): (text, "*")}
        self._forms: dict[Features, str] = {}
        for stem, pattern in paradigm.matches(text):
            self._templates.update({name: (stem, template) for name, template in pattern.forms.items()})
            if pattern.features is not None:
                self.features = pattern.features

    def inflect(self, asked: Features) -> str:
        """The form that has the most of the features asked for, and no other; the later one in a tie."""
        return self.form(max(filter(asked.issuperset, reversed(self._templates)), key=len))

    def form(self, name: Features, depth: int = 0) -> str:
        if name not in self._forms:
            shown = ".".join(sorted(name)) or "base"
            if name not in self._templates:
                raise WozlineError(f"no form is named {shown}. Define it before it is used.")
            if depth > MOST_LINKED_FORMS:
                raise WozlineError(f"the form {shown} is built from itself.")
            stem, template = self._templates[name]
            text = FORM_LINK.sub(
                lambda link: self.form(parse_features(link[1]), depth + 1), template.replace("*", stem)
            )
            if len(text) > LONGEST_FORM:
                raise WozlineError(f"the form {shown} is longer than {LONGEST_FORM} characters.")
            self._forms[name] = text
        return self._forms[name]
