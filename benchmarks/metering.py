"""What one whole `wozline` command costs."""

import subprocess
import sys
import time
from typing import NamedTuple

# A child's peak memory starts from its parent's, so a small process stands between.
_METER = (
    "import resource, subprocess, sys;"
    "status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode;"
    "use = resource.getrusage(resource.RUSAGE_CHILDREN);"
    "print(status, use.ru_utime + use.ru_stime, use.ru_maxrss // 1024)"
)


class Cost(NamedTuple):
    wall: float
    cpu: float
    mebibytes: int


def cost_of(*arguments: object, given: str = "") -> Cost:
    """`given` is its standard input."""
    command = [sys.executable, "-c", _METER, sys.executable, "-m", "wozline", *map(str, arguments)]
    started = time.monotonic()
    result = subprocess.run(command, input=given, capture_output=True, text=True, check=True)
    wall = time.monotonic() - started
    ended, cpu, memory = result.stdout.split()
    assert ended == "0", f"{arguments} ended with {ended}: {result.stderr[-2000:]}"
    return Cost(wall, float(cpu), int(memory))
