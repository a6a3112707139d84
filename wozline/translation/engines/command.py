"""A local program, such as Apertium, that reads a line and writes its translation."""

import os
import re
import shutil
import signal
import time
from contextlib import suppress
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired

from wozline.protocol.hypothesis import Translation
from wozline.translation.engines.outside import MOST_BYTES, OutsideTranslator


class CommandTranslator(OutsideTranslator):
    usual_confidence = 0.45

    def check(self) -> None:
        for program, *_ in self.settings.commands:
            if not shutil.which(self.folder / program if "/" in program else program):
                raise self._fault(f'there is no program "{program}"')

    def _translate(self, text: str, count: int) -> list[Translation]:
        self.check()
        deadline, written = time.monotonic() + self.settings.seconds, text + "\n"
        for command in self.settings.commands:
            written = self._run(command, written, deadline)
        unknown: list[str] = []
        if marks := re.escape(self.settings.unknown_marks):
            marked = re.compile(rf"(?<!\w)[{marks}]+(\w+)")
            said = set(re.findall(r"\w+", text))
            unknown = [word for word in dict.fromkeys(marked.findall(written)) if word in said]
            written = marked.sub(lambda match: match[0] if match[0] in text else match[1], written)
        return [self._translation(written, max(0.1, 1 - len(unknown) / len(text.split())), unknown)]

    def _run(self, command: tuple[str, ...], text: str, deadline: float) -> str:
        # The text goes in on standard input only, so nothing that a caller says can become an argument.
        with Popen(
            command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, cwd=self.folder, process_group=0
        ) as process:
            try:
                output, _ = process.communicate(text.encode(), timeout=deadline - time.monotonic())
            except TimeoutExpired:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)  # the program may be a pipeline
                raise self._fault(f"{command[0]} took more than {self.settings.seconds:g} s") from None
        if process.returncode:
            raise self._fault(f"{command[0]} ended with status {process.returncode}")
        return output[:MOST_BYTES].decode(errors="replace")
