"""What a grammar holds once it is read, and the proof that its sentences end."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from wozline.errors import WozlineError, did_you_mean
from wozline.translation.grammar.inflection import Features, Paradigm
from wozline.translation.grammar.spelling import Spelling

START = "START"
GLOSSARY = "GLOSSARY"
GENERAL = "GENERAL"
MOST_RULES_A_SENTENCE = 100
# Stands in a side's text where a reference was; the reader refuses control characters.
GAP = "\0"


@dataclass(frozen=True, slots=True)
class Reference:
    """`<NAME:features=concept>`. The same name means the same choice in every language of a rule."""

    name: str
    features: Features
    agrees_with: tuple[str, ...]
    passes_features: bool
    concept: str | None


@dataclass(frozen=True, slots=True)
class Side:
    """One wording of a rule in one language."""

    text: str
    references: tuple[Reference, ...]
    features: Features | None


@dataclass(frozen=True, slots=True)
class Section:
    categories: tuple[str, ...]
    paradigm: str | None = None
    intent: str | None = None
    concept: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    place: str
    section: Section
    weight: float
    # By language. The first wording is the plain one, and the only one that a target language uses.
    sides: dict[str, list[Side]]
    # The category that each name in the rule is drawn from.
    children: dict[str, str]


@dataclass(frozen=True)
class Grammar:
    languages: list[str]
    rules: dict[str, list[Rule]]
    paradigms: dict[tuple[str, str], Paradigm]
    spellings: dict[str, Spelling]
    digest: str

    def rules_for(self, source: str, target: str | None = None) -> dict[str, list[Rule]]:
        """The rules that are written in both languages, or in the one."""
        languages = [source] if target is None else [source, target]
        for language in languages:
            if language not in self.languages:
                known = ", ".join(self.languages)
                raise WozlineError(f'The grammar has no language "{language}". It has {known}.')
        if source == target:
            raise WozlineError(f'Source and target are both "{source}". Choose two languages.')
        rules = {
            category: usable
            for category, written in self.rules.items()
            if (usable := [rule for rule in written if all(one in rule.sides for one in languages)])
        }
        check_derivations(rules, f" in {' and '.join(languages)}")
        return rules


def check_derivations(rules: Mapping[str, list[Rule]], scope: str = "") -> None:
    """Refuse a category that is missing, or whose expansion is endless or too large on average."""
    if START not in rules:
        raise WozlineError(f'The grammar has no rule{scope} under "== {START}", where sentences begin.')
    uses = {category: _mean_uses(written, rules, scope) for category, written in rules.items()}
    sizes = dict.fromkeys(rules, 1.0)
    growth = 1.0
    while growth > 0.001:
        growth = 0.0
        for category, children in uses.items():
            size = 1 + sum(share * sizes[child] for child, share in children.items())
            growth = max(growth, size - sizes[category])
            sizes[category] = size
            if size > MOST_RULES_A_SENTENCE:
                raise _oversize_error(category, rules, uses, sizes)


def _mean_uses(written: list[Rule], rules: Mapping[str, list[Rule]], scope: str) -> dict[str, float]:
    uses: dict[str, float] = defaultdict(float)
    total = sum(rule.weight for rule in written)
    for rule in written:
        for name, category in rule.children.items():
            if category not in rules:
                raise WozlineError(
                    f"{rule.place}: <{name}> has no rule{scope}.{did_you_mean(category, rules)}"
                )
        if rule.children:
            repeats = Counter(rule.children.keys())
            for sides in rule.sides.values():
                for side in sides:
                    repeats |= Counter(reference.name for reference in side.references)
            for name, count in repeats.items():
                uses[rule.children[name]] += count * rule.weight / total
    return uses


def _oversize_error(
    category: str,
    rules: Mapping[str, list[Rule]],
    uses: Mapping[str, Mapping[str, float]],
    sizes: Mapping[str, float],
) -> WozlineError:
    path = [category]
    while children := uses[path[-1]]:
        child = max(children, key=lambda name: children[name] * sizes[name])
        if child in path:
            rule = next(rule for rule in rules[path[-1]] if child in rule.children.values())
            return WozlineError(
                f"{rule.place}: {child} leads back to itself too often for a sentence to end. "
                "Add a rule that does not, or give that rule more weight."
            )
        path.append(child)
    return WozlineError(
        f"{rules[category][0].place}: {category} takes more than {MOST_RULES_A_SENTENCE} rules "
        "to expand, on average. Make its sentences shorter."
    )
