"""A study whose reviewed calls are written straight into its database and tracks."""

import gzip
import itertools

import numpy as np

from tests.rig.learning import small_study
from wozline.audio.files import wav_bytes
from wozline.audio.g711 import RATE, encode
from wozline.corpus.exports.exporting import export
from wozline.corpus.exports.selection import Selection
from wozline.corpus.splits import split_of
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call, Revision, Turn
from wozline.corpus.tables.speakers import Identity, Speaker

_numbers = itertools.count(1)


def empty_corpus(folder):
    return Corpus(small_study(folder, grammar=None))


def tone(seconds, pitch=300, level=8000):
    return encode(
        (level * np.sin(np.arange(round(seconds * RATE)) * 2 * np.pi * pitch / RATE)).astype(np.int16)
    )


def add_speaker(corpus, split="train", name="Mario Rossi", **attributes):
    number = next(n for n in _numbers if split_of(f"S{n:06}") == split)
    identity = Identity(number=number, name=name, code=f"9{number:07}", token=f"token-{number}")
    with corpus.writing() as session:
        session.add(Speaker(id=f"S{number:06}", attributes=attributes, identity=identity))
    return f"S{number:06}"


def turn(transcript, layer="reviewed", author="account-ada", track="caller", language="it", **translations):
    """A translation is a text, or a text and its layer."""
    made = Turn(language=language, track=track, mode="assisted", note="a private note")
    for code, text in ({language: transcript} | translations).items():
        text, own = text if isinstance(text, tuple) else (text, layer)
        version = None if own == "machine" else 1
        made.revisions.append(Revision(language=code, layer=own, text=text, author=author, version=version))
    return made


def add_call(corpus, *turns, ulaw=None, **facts):
    """Turn n lasts from 3n - 2 to 3n seconds."""
    for number, one in enumerate(turns, 1):
        one.number, one.start, one.end = number, 3 * number - 2, 3 * number
    usual = {"line": "sip", "language": "it", "status": "completed", "consented_at": 0}
    call = Call(id=f"call-{next(_numbers):04}", started_at=now(), turns=list(turns), **usual | facts)
    files = corpus.files(call.id)
    files.folder.mkdir(parents=True)
    files.track("caller").write_bytes(wav_bytes(ulaw or tone(3 * len(turns) + 1)))
    with corpus.writing() as session:
        session.add(call)
    return call.id


def exported(corpus, format, out, **choices):
    with Selection(corpus, **choices) as selection:
        export(selection, format, out, author="account-ada")
    return out


def all_text(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    contents = (
        gzip.decompress(one.read_bytes()) if one.suffix == ".gz" else one.read_bytes() for one in files
    )
    return b"".join(contents).decode(errors="ignore")
