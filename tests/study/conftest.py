import pytest

from tests.rig.learning import small_study
from wozline.corpus.store import Corpus


@pytest.fixture
def corpus(tmp_path):
    corpus = Corpus(small_study(tmp_path, grammar=None))
    yield corpus
    corpus.engine.dispose()
