"""What a client tells the console about itself."""

import logging
import socket
from typing import get_args

import psutil

from wozline.config.study import Study
from wozline.protocol.hub import Cause, Status

log = logging.getLogger(__name__)


class Vitals:
    def __init__(self, study: Study) -> None:
        self.registered = False if study.sip.provider else None
        self.answered = 0
        self._refused: dict[Cause, int] = dict.fromkeys(get_args(Cause), 0)
        self._name = f"{socket.gethostname()}:{study.sip.port}"
        self._process = psutil.Process()

    def refuse(self, cause: Cause) -> None:
        self._refused[cause] += 1
        log.warning("call refused", extra={"facts": {"cause": cause}})

    def status(self, room: int) -> Status:
        process = self._process
        with process.oneshot():
            return Status(
                client=self._name,
                room=room,
                registered=self.registered,
                answered=self.answered,
                refused=self._refused,
                memory_bytes=process.memory_info().rss,
                cpu_seconds=sum(process.cpu_times()[:2]),
                descriptors=process.num_fds(),
                threads=process.num_threads(),
            )
