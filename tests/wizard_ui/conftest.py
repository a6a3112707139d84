import pytest

from tests.rig.browser import Tabs, chromium
from tests.rig.speech import SOUNDS
from tests.rig.station import Station

# "You are currently the only person in this conference."
WIZARDS_VOICE = SOUNDS.with_name("en_US_f_Allison") / "conf-onlyperson.wav"


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """All three roles with the default models, for a whole module."""
    with Station(tmp_path_factory.mktemp("console") / "study", calls={"pickup_seconds": 30}) as station:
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
