"""Fetches and builds the default models once, so that no test waits for them or competes with the build."""

import subprocess

from tests.rig.speech import SOUNDS
from tests.rig.station import WOZLINE

subprocess.run([*WOZLINE, "transcribe", "--language", "it", SOUNDS / "vm-goodbye.wav"], check=True)
for source, target in (("it", "en"), ("it", "es"), ("en", "it")):
    subprocess.run([*WOZLINE, "translate", "--from", source, "--to", target], input=b"Hotel\n", check=True)
subprocess.run([*WOZLINE, "understand", "--language", "it"], input=b"Hotel\n", check=True)
