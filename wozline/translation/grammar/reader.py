"""Reads a folder of grammar files, and names the file and line of any fault."""

import hashlib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from wozline.errors import WozlineError, did_you_mean
from wozline.translation.grammar.inflection import Paradigm
from wozline.translation.grammar.notation import CATEGORY, LABEL, parse_rule
from wozline.translation.grammar.scheme import Grammar, Rule, Section, check_derivations
from wozline.translation.grammar.spelling import Spelling

MOST_BYTES = 5_000_000
LONGEST_LINE = 2000
MOST_WORDINGS_IN_ALL = 500_000
SECTION_OPTIONS = ("paradigm", "intent", "concept")
CONTROL_CHARACTER = re.compile(r"[\0-\x08\x0e-\x1f]")


def load_grammar(folder: Path, *further: Path) -> Grammar:
    files = (path for one in (folder, *further) for path in sorted(one.glob("*")))
    paths = [path for path in files if path.suffix.lower() == ".grammar"]
    if not paths:
        raise WozlineError(f"{folder} is not a folder with *.grammar files in it.")
    if sum(path.stat().st_size for path in paths) > MOST_BYTES:
        raise WozlineError(f"{folder}: the grammar is larger than {MOST_BYTES:,} bytes.")
    reader = _Reader()
    digest = hashlib.sha256()
    for path in paths:
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise WozlineError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
        digest.update(text.encode() + b"\0")
        reader.read_file(path, text)
    grammar = Grammar(
        list(reader.spellings), dict(reader.rules), reader.paradigms, reader.spellings, digest.hexdigest()
    )
    check_derivations(grammar.rules)
    _check_forms(grammar)
    return grammar


class _Reader:
    def __init__(self) -> None:
        self.rules: dict[str, list[Rule]] = defaultdict(list)
        self.paradigms: dict[tuple[str, str], Paradigm] = {}
        self.spellings: dict[str, Spelling] = {}
        self._languages: list[str] = []
        self._place = ""
        self._wordings = 0

    def read_file(self, path: Path, text: str) -> None:
        self._languages = []
        read_line: Callable[[str], None] = self._read_languages
        for number, line in enumerate(map(str.strip, text.split("\n")), 1):
            if not line or line.startswith("#"):
                continue
            self._place = f"{path}:{number}"
            try:
                if len(line) > LONGEST_LINE:
                    raise WozlineError(f"the line is longer than {LONGEST_LINE} characters.")
                if CONTROL_CHARACTER.search(line):
                    raise WozlineError("the line holds a control character. Save the file as UTF-8 text.")
                line = " ".join(unicodedata.normalize("NFC", line).split())
                if line.startswith("=="):
                    read_line = self._open_section(line[2:].split())
                else:
                    read_line(line)
            except WozlineError as error:
                raise WozlineError(f"{self._place}: {error}") from None

    def _read_languages(self, line: str) -> None:
        if self._languages:
            raise WozlineError('a rule must stand under a heading such as "== START".')
        keyword, *languages = line.lower().replace(",", " ").split() or [""]
        if keyword != "languages" or not 1 <= len(languages) == len(set(languages)):
            raise WozlineError('a file starts with its languages, each once, as in "languages it en".')
        self._languages = languages
        for language in languages:
            self.spellings.setdefault(language, Spelling())

    def _open_section(self, heading: list[str]) -> Callable[[str], None]:
        match heading:
            case ["paradigm", name, language]:
                return self.paradigms.setdefault((name, language), Paradigm()).read
            case ["spelling", language]:
                return self.spellings.setdefault(language, Spelling()).read
            case _ if categories := tuple(takewhile(re.compile(CATEGORY).fullmatch, heading)):
                if not self._languages:
                    raise WozlineError('a file with rules starts with a line such as "languages it en".')
                section = Section(categories, **dict(map(_parse_option, heading[len(categories) :])))
                return lambda line: self._read_rule(line, section)
        raise WozlineError(
            'a heading reads "== CATEGORY" (capitals and _), "== paradigm NAME LANGUAGE" '
            'or "== spelling LANGUAGE".'
        )

    def _read_rule(self, line: str, section: Section) -> None:
        for rule in parse_rule(line, self._languages, section, self._place):
            for category in rule.section.categories:
                self.rules[category].append(rule)
            self._wordings += len(rule.section.categories) * sum(map(len, rule.sides.values()))
        if self._wordings > MOST_WORDINGS_IN_ALL:
            raise WozlineError(f"the grammar has more than {MOST_WORDINGS_IN_ALL:,} wordings in all.")


def _parse_option(option: str) -> tuple[str, str]:
    key, _, value = option.partition("=")
    if key not in SECTION_OPTIONS or not re.fullmatch(LABEL, value):
        raise WozlineError(f'"{option}" is not paradigm=, intent= or concept= with a lower-case name.')
    return key, value


def _check_forms(grammar: Grammar) -> None:
    """A misspelt paradigm or feature would otherwise give the uninflected word, in silence."""
    known = set[str]().union(*(paradigm.named_features() for paradigm in grammar.paradigms.values()))
    names = {name for name, _ in grammar.paradigms}
    for rule in (rule for rules in grammar.rules.values() for rule in rules):
        if (name := rule.section.paradigm) and name not in names:
            raise WozlineError(f'{rule.place}: there is no paradigm "{name}".{did_you_mean(name, names)}')
        for side in (side for sides in rule.sides.values() for side in sides):
            for features in (side.features, *(reference.features for reference in side.references)):
                if features and not features <= known:
                    odd = min(features - known)
                    raise WozlineError(
                        f'{rule.place}: no paradigm has the feature "{odd}".{did_you_mean(odd, known)}'
                    )
