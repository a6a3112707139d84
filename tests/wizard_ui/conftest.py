import pytest

from tests.rig.browser import Tabs, chromium
from tests.rig.speech import SOUNDS
from tests.rig.station import Station

# "You are currently the only person in this conference."
WIZARDS_VOICE = SOUNDS.with_name("en_US_f_Allison") / "conf-onlyperson.wav"


def _apertium(*steps):
    return {"commands": [["apertium", "-u", step] for step in steps], "seconds": 30}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """All three roles, for a whole module. Apertium translates, so that no model has to be learned."""
    engines = {
        "it-en": _apertium("ita-spa", "spa-eng"),
        "it-es": _apertium("ita-spa"),
        "en-it": _apertium("eng-spa", "spa-ita"),
    }
    translation = {"engines": engines, "pairs": {pair: [pair] for pair in engines}}
    calls = {"pickup_seconds": 30}
    with Station(
        tmp_path_factory.mktemp("console") / "study", translation=translation, calls=calls
    ) as station:
        station.start()
        yield station
        assert "Traceback" not in "".join(station.output), "".join(station.output)


@pytest.fixture(scope="module")
def browser():
    with chromium(microphone=WIZARDS_VOICE) as browser:
        yield browser


@pytest.fixture
def tabs(browser):
    tabs = Tabs(browser)
    yield tabs
    tabs.close()
