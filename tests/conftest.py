import pytest
from hypothesis import settings

from tests.rig.station import Station

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def station(tmp_path):
    """The hotel study, not started yet."""
    with Station(tmp_path / "study") as station:
        yield station
        print("".join(station.output))
