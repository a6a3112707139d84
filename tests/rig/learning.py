"""A study with a grammar small enough to train in a second, and calls written straight into its database."""

import itertools

import tomlkit

from wozline.config.study import load_study
from wozline.corpus.memory import remember
from wozline.corpus.splits import split_of
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call, Turn
from wozline.corpus.texts import add_hypothesis, last_edit, revise
from wozline.protocol.hypothesis import Hypothesis, Transcript

GRAMMAR = """languages it en
== START
Vorrei <THING>. | I would like <THING>.
Avete <THING>? | Do you have <THING>?
Ci serve <THING>. | We need <THING>.
== THING
una camera | a room
un taxi | a taxi
un cuscino | a pillow
una coperta | a blanket
"""

_numbers = itertools.count()


def small_study(folder, grammar=GRAMMAR, **translation):
    """Italian to English only. Keyword arguments make its [translation] table."""
    folder.mkdir(exist_ok=True)
    settings = {
        "format": 1,
        "name": "Small",
        "language": "it",
        "wizard_language": "it",
        "translate_to": ["en"],
    }
    (folder / "study.toml").write_text(tomlkit.dumps(settings | {"translation": translation}))
    if grammar:
        (folder / "grammar").mkdir(exist_ok=True)
        (folder / "grammar" / "small.grammar").write_text(grammar, "utf-8")
    return load_study(folder)


def heard(*texts, **translations):
    transcripts = [Transcript(text=text, confidence=0.8 - 0.01 * rank) for rank, text in enumerate(texts)]
    return Hypothesis(model="test", transcripts=transcripts, translations=translations)


def add_turn(corpus, hypothesis, split="train", synthetic=False):
    """A call of one recognised turn."""
    name = next(name for number in _numbers if split_of(name := f"call-{number}") == split)
    turn = Turn(number=1, language="it", start=0, end=1, mode="assisted")
    add_hypothesis(turn, hypothesis)
    with corpus.writing() as session:
        facts = {"line": "sip", "language": "it", "synthetic": synthetic, "consented_at": 0}
        session.add(Call(id=name, started_at=now(), turns=[turn], **facts))
    return turn


def validate(corpus, turn, source, target, layer="wizard", author="ada"):
    """Save a pair as the console does."""
    with corpus.writing() as session:
        turn = session.get(Turn, turn.id)
        for language, text in (("it", source), ("en", target)):
            seen = last.version if (last := last_edit(turn, language)) else 0
            revise(session, turn, language, text, layer=layer, author=author, seen=seen)
        pair = {"source_language": "it", "target_language": "en", "source": source, "target": target}
        remember(session, turn, **pair, author=author, layer=layer)
    return turn


def add_pair(corpus, source, target, layer="wizard", **call):
    return validate(corpus, add_turn(corpus, heard(source), **call), source, target, layer)


def share_cache(tmp_path_factory, monkeypatch):
    """Keep built models out of the user's cache, and build each once for all tests."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "built-models"))
