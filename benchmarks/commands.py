"""The commands that no other benchmark times, each on a small input and on a hundred times that."""

import argparse
import shutil
import tempfile
from pathlib import Path

from benchmarks.large_study import TURNS_A_CALL, fill
from benchmarks.metering import Cost, cost_of
from benchmarks.report import publish, table
from benchmarks.study import SCENARIOS
from tests.rig.speech import SOUNDS
from wozline.config.study import load_study
from wozline.corpus.markup import prefill
from wozline.corpus.store import Corpus
from wozline.operations.starters import write_starter
from wozline.translation.grammar import STARTER_GRAMMAR, Generator, load_grammar

SPEAKERS, LINES, TIMES = 20, 100, 100
FIXED = [
    "--help",
    "init OUT",
    "check DIR",
    "doctor DIR",
    "fragments DIR",
    "cards DIR --out OUT",
    "transcribe --language it WAV",
]
FILTERS = {
    "translate": lambda sentence: sentence,
    "understand": lambda sentence: sentence,
    "markup --for acoustic": lambda sentence: prefill(sentence, "it"),
    "pronounce": lambda sentence: max(sentence.split(), key=lambda word: word.isalpha() * len(word)),
}
COUNTED = ["generate --pairs N", "scenarios DIR --count N --json", "coverage DIR --count N"]
ON_STUDY = [
    "calls DIR --json",
    "search DIR camera",
    "progress DIR",
    "usability DIR",
    "completion DIR",
    "coverage DIR",
    "wording DIR",
    "speakers list DIR --json",
    "rounds list DIR",
    "accounts list DIR",
    "audit DIR",
    "purge DIR",
    "memory list DIR",
    "evaluate --study DIR",
    "lexicon missing DIR",
    "lexicon list DIR",
    "releases DIR",
    "check-corpus DIR --include-unreviewed",
    "speakers import DIR CSV",
]


def costs_at(scale: int, scratch: Path) -> dict[str, Cost]:
    study, out, speakers = scratch / "study", scratch / "out", scratch / "speakers.csv"
    write_starter(study)
    corpus = Corpus(load_study(study))
    fill(corpus, SPEAKERS * scale)
    corpus.engine.dispose()
    speakers.write_text("name\n" + "".join(f"Newcomer {number}\n" for number in range(SPEAKERS * scale)))
    generator = Generator(load_grammar(STARTER_GRAMMAR), "it", "en", seed=1)
    sentences = [generator.pair()[0] for _ in range(LINES * scale)]
    named = {"DIR": study, "OUT": out, "CSV": speakers, "N": len(sentences), "WAV": SOUNDS / "agent-pass.wav"}

    def cost(command: str) -> Cost:
        shutil.rmtree(out, ignore_errors=True)
        lines = map(FILTERS[command], sentences) if command in FILTERS else ()
        arguments = (named.get(word, word) for word in command.split())
        return cost_of(*arguments, given="".join(f"{line}\n" for line in lines))

    return {
        command: cost(command) for command in (*(FIXED if scale == 1 else ()), *FILTERS, *COUNTED, *ON_STUDY)
    }


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
        small, large = costs_at(1, Path(one)), costs_at(TIMES, Path(other))

    def cells(cost: Cost | None) -> list[object]:
        return (
            [f"{cost.wall:.2f}" if cost.wall < 1 else f"{cost.wall:.1f}", cost.mebibytes]
            if cost
            else ["", ""]
        )

    rows = [[f"`{command}`", *cells(cost), *cells(large.get(command))] for command, cost in small.items()]
    turns = SPEAKERS * SCENARIOS * TURNS_A_CALL
    publish(
        "commands",
        f"""## Commands

One run of each whole command, start-up included, with its models built. Small is {LINES} generated lines for
a filter or for N, and a study of {SPEAKERS} speakers and {turns:,} made-up turns.
Large is {TIMES} times that. Training, exports, sheets, backups and simulation have their own sections.

{table(["command", "small, s", "peak MiB", "large, s", "peak MiB"], rows)}""",
    )


if __name__ == "__main__":
    main()
