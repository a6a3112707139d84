"""Writing a call to disk as it goes."""

import fcntl
import os
from collections import deque
from pathlib import Path

from wozline.audio.files import HEADER_SIZE, wav_header
from wozline.corpus.files import TRACKS, CallFiles
from wozline.protocol.entries import Entry


def _create(path: Path) -> int:
    return os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)


class _GrowingFile:
    """`append` never waits for the disk, and what a full disk refuses is kept for the next `flush`."""

    def __init__(self, path: Path, start: int = 0) -> None:
        self.descriptor = _create(path)
        self.size = start
        self._appended: deque[bytes] = deque()
        self._unwritten = bytearray()

    def append(self, content: bytes) -> None:
        self._appended.append(content)

    def flush(self) -> None:
        while self._appended:
            self._unwritten += self._appended.popleft()
        while self._unwritten:
            written = os.pwrite(self.descriptor, self._unwritten, self.size)
            self.size += written
            del self._unwritten[:written]


class Recording:
    """The media loop adds to it, and one thread at a time flushes it."""

    def __init__(self, files: CallFiles) -> None:
        self._descriptors: list[int] = []
        try:
            self._take_lease(files.lease)
            files.folder.parent.mkdir(mode=0o700, exist_ok=True)
            files.folder.mkdir(mode=0o700)
            self._journal = self._open(files.journal, 0)
            self._tracks = [self._open(files.track(name), HEADER_SIZE) for name in TRACKS]
            self.flush(sync=False)
        except OSError:
            self.close()
            raise

    def add_audio(self, caller: bytes, station: bytes) -> None:
        for track, ulaw in zip(self._tracks, (caller, station), strict=True):
            track.append(ulaw)

    def add_entry(self, entry: Entry) -> None:
        self._journal.append(entry.model_dump_json().encode() + b"\n")

    def flush(self, sync: bool) -> None:
        # Audio goes first, so that the journal never names a span that is not there.
        for track in self._tracks:
            track.flush()
            os.pwrite(track.descriptor, wav_header(track.size - HEADER_SIZE), 0)
        self._journal.flush()
        if sync:
            for file in (*self._tracks, self._journal):
                os.fsync(file.descriptor)

    def close(self) -> None:
        """Gives up the lease, last of all."""
        while self._descriptors:
            os.close(self._descriptors.pop())

    def _open(self, path: Path, start: int) -> _GrowingFile:
        file = _GrowingFile(path, start)
        self._descriptors.append(file.descriptor)
        return file

    def _take_lease(self, lease: Path) -> None:
        # The system drops the lock when its holder dies. It gets its name only once locked,
        # so that nobody takes the new call for an abandoned one.
        lease.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        unlocked = lease.with_suffix(".new")
        self._descriptors.append(_create(unlocked))
        fcntl.flock(self._descriptors[0], fcntl.LOCK_EX)
        unlocked.rename(lease)
