import json
import os
import subprocess
import sys

import pytest

FAILING = """
import logging
from wozline.logs import start_logging
start_logging()
said = "".join(["Ros", "si"])
try:
    {}[said]
except KeyError:
    logging.getLogger("aiohttp.server").exception("it failed", extra={"facts": {"call": "c1"}})
"""


@pytest.mark.parametrize("form", ["json", ""])
def test_a_failure_is_logged_by_place_and_kind_without_the_text_that_it_quotes(form):
    environment = os.environ | {"WOZLINE_LOG": form}
    log = subprocess.run(
        [sys.executable, "-c", FAILING], env=environment, capture_output=True, text=True
    ).stderr
    assert "KeyError" in log
    assert "line 7" in log
    assert "Rossi" not in log
    assert json.loads(log)["call"] == "c1" if form else "call=c1" in log
