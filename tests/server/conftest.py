import asyncio
import threading

import pytest

from wozline.config.recognition import RecognitionSettings
from wozline.config.study import load_study
from wozline.protocol.stub import ServerStub
from wozline.server.recogniser import Recogniser
from wozline.server.service import serving

SECRET = "a secret of the tests"


@pytest.fixture(scope="session")
def bare_study(tmp_path_factory):
    """It has no grammar, so Whisper is its only translator."""
    folder = tmp_path_factory.mktemp("bare")
    (folder / "study.toml").write_text('format = 1\nname = "Bare"\nlanguage = "it"\ntranslate_to = ["en"]\n')
    return load_study(folder)


@pytest.fixture(scope="module")
def recogniser(tmp_path_factory):
    return Recogniser(RecognitionSettings(threads=1), "it", tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def stub(bare_study):
    """For a real server on a thread of its own."""
    loop = asyncio.new_event_loop()
    server = serving(bare_study, "127.0.0.1", 0, SECRET)
    port = loop.run_until_complete(server.__aenter__())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    yield ServerStub("127.0.0.1", port, SECRET)
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.run_until_complete(server.__aexit__(None, None, None))
    loop.close()
