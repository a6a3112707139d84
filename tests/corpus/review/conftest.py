import pytest

from tests.rig.collection import empty_corpus


@pytest.fixture
def corpus(tmp_path):
    corpus = empty_corpus(tmp_path / "study")
    yield corpus
    corpus.engine.dispose()
