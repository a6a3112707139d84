"""Finishing the calls that no client holds any more, whether they ended or their client died."""

import fcntl
import logging
import os
import shutil

from wozline.audio.files import HEADER_SIZE, wav_header
from wozline.audio.g711 import RATE, SILENCE
from wozline.corpus.files import TRACKS, CallFiles, leases_folder
from wozline.corpus.replay import replay
from wozline.corpus.store import Corpus
from wozline.corpus.tallies import recount_stale
from wozline.protocol.entries import Closed, Entry, Handled, TurnEnded, TurnStarted

_COUNTING_SECONDS = 0.02  # at a time, since a client has live calls to serve

log = logging.getLogger(__name__)


def settle(corpus: Corpus) -> None:
    for lease in sorted(leases_folder(corpus.study.data).glob("*")):
        if not lease.suffix:
            try:
                _settle_call(corpus, corpus.files(lease.name))
            except OSError as error:
                log.warning("call %s cannot be finished yet: %s", lease.name, error)
    recount_stale(corpus, _COUNTING_SECONDS)


def _settle_call(corpus: Corpus, files: CallFiles) -> None:
    try:
        with files.lease.open("r+b") as lease:
            fcntl.flock(lease, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(lease.fileno()).st_nlink:
                _finish(corpus, files)
                files.lease.unlink()
    except (BlockingIOError, FileNotFoundError):
        pass  # Its client is alive, or another has just finished it.


def _finish(corpus: Corpus, files: CallFiles) -> None:
    entries = files.entries() if files.journal.exists() else []
    if entries:
        if not any(isinstance(entry, Closed) for entry in entries):
            _close_interrupted(files, entries)
        replay(corpus, files.call, final=True)
    elif not any(path.stat().st_size > HEADER_SIZE for path in files.folder.glob("*")):
        shutil.rmtree(files.folder, ignore_errors=True)


def _close_interrupted(files: CallFiles, entries: list[Entry]) -> None:
    seconds = _mend_tracks(files) / RATE
    closing: list[Entry] = []
    marks = [entry for entry in entries if isinstance(entry, TurnStarted | TurnEnded)]
    if marks and isinstance(cut := marks[-1], TurnStarted) and cut.start < seconds:
        wizards = [entry.wizard for entry in entries if isinstance(entry, Handled)]
        assisted = wizards and wizards[-1]
        closing.append(
            TurnEnded(
                at=seconds,
                turn=cut.turn,
                start=cut.start,
                end=seconds,
                mode="assisted" if assisted else "auto",
            )
        )
    closing.append(Closed(at=seconds, ending="interrupted"))
    with files.journal.open("r+b") as journal:
        journal.seek(sum(len(journal.readline()) for _ in entries))
        journal.truncate()
        journal.writelines(entry.model_dump_json().encode() + b"\n" for entry in closing)
        journal.flush()
        os.fsync(journal.fileno())
    log.warning("call %s was interrupted after %.0f s, and is kept as far as that", files.call, seconds)


def _mend_tracks(files: CallFiles) -> int:
    """Give both tracks one length and true headers."""
    sizes = {path: max(HEADER_SIZE, path.stat().st_size) for path in map(files.track, TRACKS)}
    longest = max(sizes.values())
    for path, size in sizes.items():
        with path.open("r+b") as track:
            track.write(wav_header(longest - HEADER_SIZE))
            track.seek(size)
            track.write(SILENCE * (longest - size))
    return longest - HEADER_SIZE
