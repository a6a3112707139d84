"""Turns a derivation into the words of one language, with inflection and agreement."""

from collections.abc import Callable, Sequence

from wozline.translation.grammar.inflection import Features, Word
from wozline.translation.grammar.scheme import GAP, Rule, Side

# A rule's wordings (source, target, source with concept marks), the nodes chosen for its names, the rule.
# A plain tuple, because a sentence takes dozens and a corpus has hundreds of thousands of sentences.
Node = tuple[Sequence["Wording"], Sequence["Node"], Rule]

SOURCE, TARGET, MARKED = range(3)
CONCEPT_START, CONCEPT_END = "\x02", "\x03"
INFLECTED = "^"
NO_FEATURES = Features()


class Wording:
    """One side of a rule, ready to be filled in."""

    __slots__ = ("_concept", "_heads", "_words", "features", "gaps", "lead", "templates")

    def __init__(
        self, rule: Rule, side: Side, look_up: Callable[[str], Word] | None, head_is_last: bool, marked: bool
    ) -> None:
        position = list(rule.children).index
        self.gaps = [
            (position(gap.name), gap.features, gap.passes_features, [*map(position, gap.agrees_with)])
            for gap in side.references
        ]
        holes = [_mark("%s", gap.concept if marked else None) for gap in side.references]
        pieces = side.text.replace("%", "%%" if holes else "%").split(GAP)
        # A concept's marks are set off by tabs, so that a gap stays within one space-separated word.
        self._words = "".join(map("".join, zip(pieces, [*holes, ""], strict=True))).split(" ")
        self._concept = rule.section.concept if marked else None
        self._heads = {at: look_up(word) for at, word in _heads(side.text, head_is_last)} if look_up else {}
        self.templates: dict[Features, str] = {}

        inherent = next((word.features for word in self._heads.values()), NO_FEATURES)
        self.features = inherent if side.features is None else side.features
        leads = side.features is None and not self._heads and side.text.startswith(GAP)
        self.lead = self.gaps[0] if leads else None

    def inflect(self, asked: Features) -> str:
        words, before = self._words.copy(), ""
        for at, word in self._heads.items():
            # An article or auxiliary in a form goes in front of the whole entry, once.
            before, _, words[at] = word.inflect(asked | self.features).rpartition(" ")
        self.templates[asked] = template = _mark(" ".join([before, *words]).strip(" "), self._concept)
        return template


def _heads(text: str, head_is_last: bool) -> list[tuple[int, str]]:
    words = [(at, word) for at, word in enumerate(text.split(" ")) if word and GAP not in word]
    marked = [(at, word[:-1]) for at, word in words if word.endswith(INFLECTED)]
    return marked or (words[-1:] if head_is_last else words[:1])


def _mark(text: str, concept: str | None) -> str:
    return f"\t{CONCEPT_START}{concept}\t{text}\t{CONCEPT_END}\t" if concept else text


def write(node: Node, which: int, asked: Features = NO_FEATURES) -> str:
    wordings, children, _ = node
    wording = wordings[which]
    template = wording.templates.get(asked)
    if template is None:
        template = wording.inflect(asked)
    if not wording.gaps:
        return template
    texts = []
    for at, features, passes, agreements in wording.gaps:
        if passes:
            features |= asked
        for other in agreements:
            features |= _inherent_features(children[other], which)
        texts.append(write(children[at], which, features))
    return template % tuple(texts)


def _inherent_features(node: Node, which: int) -> Features:
    wording = node[0][which]
    if wording.lead is None:
        return wording.features
    at, features, _, _ = wording.lead
    return features | _inherent_features(node[1][at], which)
