import os

import pytest
from hypothesis import settings

from tests.rig.postgresql import Cluster
from tests.rig.station import Station
from wozline.config.database import DATABASE_URL
from wozline.corpus.store import Corpus

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# No test may reach the database, or take the settings, of whoever runs it.
for _name in [name for name in os.environ if name.startswith("WOZLINE_")]:
    del os.environ[_name]


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="Keep every study's database in PostgreSQL.")


@pytest.fixture
def station(tmp_path):
    """The hotel study, not started yet."""
    with Station(tmp_path / "study") as station:
        yield station
        print("".join(station.output))


@pytest.fixture(scope="session")
def postgresql():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, monkeypatch):
    """Runs a test on both."""
    if request.param == "postgresql":
        cluster = request.getfixturevalue("postgresql")
        monkeypatch.setenv(DATABASE_URL, url := cluster.new_database())
        request.addfinalizer(lambda: cluster.give_back(url))
    return request.param


@pytest.fixture(scope="module", autouse=True)
def _databases_of_module(request):
    """With --postgresql each study gets a database, and a command inherits that of the last one opened."""
    urls, open_corpus = {}, Corpus.__init__

    def open_in_own_database(corpus, study, *arguments):
        if study.folder not in urls:
            urls[study.folder] = cluster.new_database()
        patch.setenv(DATABASE_URL, urls[study.folder])
        open_corpus(corpus, study, *arguments)

    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("postgresql"):
            cluster = request.getfixturevalue("postgresql")
            patch.setattr(Corpus, "__init__", open_in_own_database)
        yield urls


@pytest.fixture(autouse=True)
def _databases_of_test(request, _databases_of_module):
    cluster = request.config.getoption("postgresql") and request.getfixturevalue("postgresql")
    shared = set(_databases_of_module)
    yield
    for folder in _databases_of_module.keys() - shared:
        cluster.give_back(_databases_of_module.pop(folder))
        os.environ.pop(DATABASE_URL, None)
