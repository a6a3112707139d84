import json
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.rig.speech import spoken, words
from tests.rig.station import WOZLINE
from wozline.audio import g711
from wozline.config.recognition import RecognitionSettings
from wozline.errors import WozlineError
from wozline.server import converting, models
from wozline.server.models import hub_file, whisper_folder
from wozline.server.recogniser import Recogniser

TINY = "openai/whisper-tiny"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(models, "user_cache_path", lambda _: tmp_path / "cache")
    return tmp_path / "cache"


def understands_english(model, base):
    recogniser = Recogniser(RecognitionSettings(model=model, threads=1), "en", base)
    heard = recogniser.hear(g711.decode(spoken("../en/agent-pass")), "en")
    return {"enter", "password"} <= words(recogniser.whisper.text(heard.reading.tokens))


def test_interrupted_conversion_is_done_again_once_however_many_ask(cache, tmp_path, monkeypatch):
    write_graphs, attempts = converting.write_graphs, []

    def interrupted_the_first_time(*arguments):
        attempts.append(arguments)
        if len(attempts) == 1:
            raise KeyboardInterrupt
        write_graphs(*arguments)

    monkeypatch.setattr(converting, "write_graphs", interrupted_the_first_time)
    with pytest.raises(KeyboardInterrupt):
        whisper_folder(TINY, tmp_path)
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(whisper_folder, [TINY] * 3, [tmp_path] * 3))) == 1
    assert len(attempts) == 2

    monkeypatch.setattr(models, "hub_file", None)  # A warm start needs no network.
    assert understands_english(TINY, tmp_path)


def test_folder_of_transformers_weights_is_converted(cache, tmp_path):
    (tmp_path / "mine").mkdir()
    for name in ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / "mine" / name).symlink_to(hub_file(TINY, name))
    assert understands_english("mine", tmp_path)


def test_model_that_names_no_heads_of_its_own_for_word_times_still_works(cache, tmp_path):
    (tmp_path / "mine").mkdir()
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / "mine" / name).symlink_to(hub_file(TINY, name))
    generation = json.loads(hub_file(TINY, "generation_config.json").read_bytes())
    (tmp_path / "mine/generation_config.json").write_text(
        json.dumps(generation | {"alignment_heads": [[31, 0]]})
    )
    assert understands_english("mine", tmp_path)


def test_folder_converted_elsewhere_is_used_as_it_is(tmp_path):
    ours = shutil.ignore_patterns("*.onnx", "*.weights", "padding.*")
    shutil.copytree(whisper_folder(TINY, tmp_path), tmp_path / "theirs", ignore=ours)
    assert understands_english("theirs", tmp_path)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "has no config.json"),
        ({"config.json": "{", "tokenizer.json": ""}, "cannot be read"),
        ({"config.json": '{"model_type": "bert"}', "tokenizer.json": ""}, "is a bert model"),
        ({"model.bin": "damaged"}, "cannot be loaded"),
    ],
)
def test_folder_that_holds_no_whisper_is_named(cache, tmp_path, files, cause):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(WozlineError, match=cause):
        understands_english(".", tmp_path)


def test_failed_download_is_one_message(tmp_path, monkeypatch):
    class Refusing(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Refusing) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        command = [*WOZLINE, "transcribe", "--language", "it", "--model", "nobody/whisper", sys.executable]
        result = subprocess.run(command, capture_output=True, text=True)
        hub.shutdown()
    assert result.returncode == 1
    assert '"nobody/whisper" is not a folder, and downloading it failed' in result.stderr
    assert "Traceback" not in result.stderr
