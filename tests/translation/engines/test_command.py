import psutil
import pytest

from tests.rig.station import until
from wozline.config.translation import EngineSettings
from wozline.errors import WozlineError
from wozline.protocol.hypothesis import Transcript
from wozline.translation.engines import outside_engine


def translate(folder, text, **settings):
    engine = outside_engine("local", EngineSettings(**settings), ("it", "en"), folder)
    return engine.translate([Transcript(text=text, confidence=1)])[0]


def test_apertium_translates_through_spanish_and_names_unknown_words(tmp_path):
    apertium = {"commands": [["apertium", "ita-spa"], ["apertium", "spa-eng"]], "seconds": 60}
    translation = translate(tmp_path, "Il cane mangia il zorblat.", **apertium, unknown_marks="*#@")
    assert translation.text == "The dog eats the zorblat."
    assert translation.unknown == ("zorblat",)


def test_text_reaches_the_program_as_text(tmp_path):
    text = "--help; $(touch made) `touch made` è a@b #3"
    assert translate(tmp_path, text, commands=[["cat"]], unknown_marks="*#@").text == text
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("program", "message"), [("false", "status 1"), ("true", "0 characters"), ("./absent", "no program")]
)
def test_failure_is_named(tmp_path, program, message):
    with pytest.raises(WozlineError, match=message):
        translate(tmp_path, "ciao", commands=[[program]])


def test_slow_program_is_ended_with_its_children(tmp_path):
    with pytest.raises(WozlineError, match=r"more than 0\.5 s"):
        translate(tmp_path, "ciao", commands=[["sh", "-c", "sleep 60 & echo $! > child; wait"]], seconds=0.5)

    def ended():
        try:
            return psutil.Process(int((tmp_path / "child").read_text())).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert until(ended, 10)
