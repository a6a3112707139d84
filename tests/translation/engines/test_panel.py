import pytest

from wozline.config.translation import DOUBTFUL, EngineSettings
from wozline.protocol.hypothesis import Transcript, Translation
from wozline.translation.engines import outside_engine
from wozline.translation.engines.consensus import consensus
from wozline.translation.engines.panel import Panel

SAID = [Transcript(text="una parola segreta", confidence=1)]


def said(engine, text, confidence, unknown=()):
    return Translation(text=text, confidence=confidence, engine=engine, unknown=unknown)


def panel(folder, *settings, **options):
    engines = [
        outside_engine(f"e{n}", EngineSettings(**s), ("it", "en"), folder) for n, s in enumerate(settings)
    ]
    return Panel(engines, **options)


def test_two_engines_that_agree_outvote_a_surer_one():
    opinions = [
        [said("a", "I sell the key.", 0.6, ("perso",))],
        [said("b", "I have lost the key.", 0.5)],
        [said("c", "I have lost my key.", 0.45)],
    ]
    ranked = consensus(opinions, 1)
    assert ranked[0].engine == "b"
    assert {one.engine: one.unknown for one in ranked} == {"a": ("perso",), "b": (), "c": ()}


def test_another_engine_can_lift_an_alternative_and_the_same_text_is_shown_once():
    ranked = consensus(
        [[said("a", "A tax.", 0.6), said("a", "A taxi.", 0.55)], [said("b", "a taxi", 0.5)]], 4
    )
    assert [one.text for one in ranked] == ["A taxi.", "A tax."]


def test_one_engine_keeps_its_own_order():
    opinion = (said("a", "First.", 0.6), said("a", "Second.", 0.7))
    assert [one.text for one in consensus([opinion], 4)] == ["First.", "Second."]


def test_failing_and_slow_engines_cost_only_their_own_translations(tmp_path, caplog):
    slow = {"commands": [["sh", "-c", "echo >> asked; sleep 60"]], "seconds": 0.3}
    engines = panel(tmp_path, {"commands": [["false"]]}, slow, {"commands": [["cat"]]})
    for _ in range(2):
        assert [one.engine for one in engines.translate(SAID)] == ["e2"]
    assert (tmp_path / "asked").read_text() == "\n"
    assert '"e0" failed' in caplog.text
    assert "segreta" not in caplog.text


@pytest.mark.parametrize(("confidence", "engines"), [(0.9, ["e0"]), (0.2, ["whisper", "e0"])])
def test_whisper_is_asked_only_in_doubt_and_stays_doubtful(tmp_path, confidence, engines):
    asked = panel(tmp_path, {"commands": [["cat"]], "confidence": confidence}, hears_whisper=True)
    ranked = asked.translate(SAID, whisper=lambda: Transcript(text="A secret word.", confidence=1))
    assert [one.engine for one in ranked] == engines
    assert all(one.confidence < DOUBTFUL for one in ranked if one.engine == "whisper")
