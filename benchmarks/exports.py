"""Time and memory of each export, at the size of the EuTrans corpus and at ten times that."""

import argparse
import os
import random
import shutil
import tempfile
from pathlib import Path

from benchmarks.metering import cost_of
from benchmarks.report import publish, table
from wozline.audio.files import wav_bytes
from wozline.audio.g711 import RATE
from wozline.config.study import load_study
from wozline.corpus.exports.formats import FORMATS
from wozline.corpus.labels import revise_labels
from wozline.corpus.markup import prefill
from wozline.corpus.store import Corpus
from wozline.corpus.tables.base import now
from wozline.corpus.tables.calls import Call, Revision, Turn
from wozline.corpus.tables.speakers import Speaker
from wozline.protocol.hypothesis import Meaning
from wozline.translation.grammar import STARTER_GRAMMAR, Generator, load_grammar

TURNS, SPEAKERS, HOURS = 1606, 181, 5
TURNS_A_CALL, SENTENCES_A_TURN = 2, 3
SCALED = ("lhotse", "kaldi", "lcstar")


def fill(folder: Path, scale: int, pairs: list[tuple[str, str, str]]) -> None:
    folder.mkdir()
    (folder / "study.toml").write_text(
        'format = 1\nname = "Benchmark"\nlanguage = "it"\ntranslate_to = ["en"]\n'
    )
    corpus, chance, seconds = Corpus(load_study(folder)), random.Random(0), HOURS * 3600 / TURNS
    with corpus.writing() as session:
        session.add_all(Speaker(id=f"S{n:06}") for n in range(SPEAKERS * scale))
        session.flush()
        for n in range(TURNS * scale // TURNS_A_CALL):
            call = Call(id=f"call-{n:06}", started_at=now(), line="sip", language="it", status="completed")
            call.consented_at, call.speaker_id = 0, f"S{n % (SPEAKERS * scale):06}"
            for number in range(TURNS_A_CALL):
                heard, markup, english = map(
                    " ".join, zip(*chance.sample(pairs, SENTENCES_A_TURN), strict=True)
                )
                span = {"start": number * seconds, "end": (number + 1) * seconds}
                texts = [("it", "machine", heard), ("it", "reviewed", markup), ("en", "reviewed", english)]
                revisions = [
                    Revision(language=code, layer=layer, text=text, author="a") for code, layer, text in texts
                ]
                call.turns.append(
                    Turn(number=number + 1, language="it", mode="auto", revisions=revisions, **span)
                )
            session.add(call)
            session.flush()
            for turn in call.turns:
                revise_labels(session, turn, Meaning(type="request", confidence=1), author="a", seen=0)
            (files := corpus.files(call.id)).folder.mkdir(parents=True)
            files.track("caller").write_bytes(wav_bytes(os.urandom(round(TURNS_A_CALL * seconds * RATE))))


def measure(out: Path, *arguments: object) -> list[str]:
    """Wall seconds, CPU seconds and peak memory of one command."""
    cost = cost_of(*arguments, "--out", out)
    shutil.rmtree(out)
    return [f"{cost.wall:.1f}", f"{cost.cpu:.1f}", str(cost.mebibytes)]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    generator = Generator(load_grammar(STARTER_GRAMMAR), "it", "en")
    pairs = [
        (source, prefill(source, "it"), target) for source, target in (generator.pair() for _ in range(3000))
    ]
    rows, loads = [], []
    for scale, formats in ((1, FORMATS), (10, SCALED)):
        with tempfile.TemporaryDirectory() as scratch:
            study, out = Path(scratch) / "study", Path(scratch) / "out"
            fill(study, scale, pairs)
            commands = {name: ("export", study, "--format", name) for name in formats}
            if scale == 1:
                commands["a release, with its checks"] = ("release", study, "1", "--force")
            for name, command in commands.items():
                rows.append([name, f"{TURNS * scale:,}", HOURS * scale, *measure(out, *command)])
                loads.append(os.getloadavg()[0])
    publish(
        "exports",
        f"""## Exports

Each row is one whole command, start-up included, on a study of reviewed turns with three generated sentences
each, their translations and a call type, and noise for audio.
Exports give way to other work, so wall time depends on the
machine's load, which averaged {sum(loads) / len(loads):.1f} during this run.

{table(["format", "turns", "hours", "wall s", "CPU s", "peak MiB"], rows)}""",
    )


if __name__ == "__main__":
    main()
