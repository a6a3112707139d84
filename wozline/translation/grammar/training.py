"""The pairs that a translation model is trained on: the whole grammar once, then likely sentences."""

from collections.abc import Iterator

from wozline.translation.grammar.generator import Category, Entry, Generator
from wozline.translation.grammar.notation import CHOICE_MARK
from wozline.translation.grammar.scheme import GENERAL, GLOSSARY, Grammar
from wozline.translation.grammar.wording import Node

SENTENCES = 12_000
GENERAL_SENTENCES = 24_000


def training_pairs(grammar: Grammar, source: str, target: str, seed: int = 0) -> list[tuple[str, str]]:
    """Every wording, option and glossary form at least once, with sampled sentences for their frequencies."""
    generator = Generator(grammar, source, target, seed)
    pairs = list(dict.fromkeys(map(generator.texts, _covering_nodes(generator))))
    pairs += [generator.pair() for _ in range(SENTENCES)]
    if general := generator.categories.get(GENERAL):
        pairs += [generator.texts(generator.derive(general)) for _ in range(GENERAL_SENTENCES)]
    pairs = list(filter(all, pairs))
    generator.random.shuffle(pairs)
    return pairs


def _covering_nodes(generator: Generator) -> Iterator[Node]:
    for name, category in generator.categories.items():
        # An option may translate well only inside its rule, which is where it is shown.
        if CHOICE_MARK in name:
            continue
        for entry in category.entries:
            listed = _listed_children(entry, name)
            for turn in range(max((len(child.entries) for child in listed), default=1)):
                children = [
                    _expand(generator, child.entries[turn % len(child.entries)])
                    if child in listed
                    else generator.derive(child)
                    for child in entry.children
                ]
                yield entry.wordings, children, entry.rule


def _listed_children(entry: Entry, category: str) -> list[Category]:
    """The categories whose entries each get a turn in this rule."""
    names = list(entry.rule.children)
    return [
        child
        for name, child in zip(names, entry.children, strict=True)
        if name.startswith(CHOICE_MARK) or (category == GLOSSARY and name == names[0])
    ]


def _expand(generator: Generator, entry: Entry) -> Node:
    return entry.wordings, [generator.derive(child) for child in entry.children], entry.rule
