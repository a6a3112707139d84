"""CPU time and word error, file by file, with the peer and the server taking turns."""

import asyncio
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.recognition import speech
from benchmarks.recognition.peer import Peer
from benchmarks.recognition.server import bare_server
from benchmarks.recognition.speech import Utterance
from benchmarks.report import table

LANGUAGES = {"it": "Italian", "es": "Spanish", "en": "English"}
LENGTHS = {"under 2 s": (0, 2), "2 to 8 s": (2, 8), "10 to 16 s": (10, 16), "16 to 40 s": (16, 40)}


@dataclass(frozen=True)
class Outcome:
    utterance: Utterance
    text: str
    cpu: float
    second_cpu: float
    peer_text: str
    peer_cpu: float


def side_by_side(utterances: list[Utterance]) -> list[Outcome]:
    """In two processes, each with a one-thread peer and a one-thread server."""
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        lanes = pool.map(_lane, (utterances[::2], utterances[1::2]))
    found = {outcome.utterance: outcome for lane in lanes for outcome in lane}
    return [found[utterance] for utterance in utterances]


def _lane(utterances: list[Utterance]) -> list[Outcome]:
    peer, outcomes = Peer(), []
    with bare_server(threads=1) as server:
        for each in utterances:
            start = time.process_time()
            peer_text = peer.text(each.ulaw, each.language)
            peer_cpu = time.process_time() - start
            start, results = server.cpu(), []

            def note(hypothesis, results=results):
                results.append((hypothesis.text, server.cpu()))

            asyncio.run(server.stub.recognise(each.ulaw, each.language, on_hypothesis=note))
            text, first = results[0]
            outcomes.append(Outcome(each, text, first - start, server.cpu() - first, peer_text, peer_cpu))
    return outcomes


def measure(data: Path | None, half: str, files: int) -> str:
    sets = {}
    for code, language in LANGUAGES.items():
        sets[f"{language}, clean"] = clean = speech.readers(code, half, 2, 8)[:files]
        sets[f"{language}, 10 dB noise"] = [utterance.noisy() for utterance in clean]
    sets["All six above"] = [utterance for part in sets.values() for utterance in part]
    sets["Long turns, all three"] = [
        utterance
        for code in LANGUAGES
        for lengths, count in (((10, 16), max(1, files // 7)), ((16, 40), 1))
        for utterance in speech.readers(code, half, *lengths)[:count]
    ]
    if data:
        sets["Harper Valley calls"] = speech.conversations(data, half)[:files]
        sets["Single digits"] = speech.digits(data, half)[::2][: files // 2]
    outcomes = side_by_side(list(dict.fromkeys(each for part in sets.values() for each in part)))
    costs = [
        _cost_row(name + (", 10 dB noise" if noisy else ""), part)
        for name, (shortest, longest) in LENGTHS.items()
        for noisy in (False, True)
        if (
            part := [
                each
                for each in outcomes
                if shortest <= each.utterance.seconds < longest
                and each.utterance.name.endswith("+noise") == noisy
            ]
        )
    ]
    errors = [_error_row(name, [o for o in outcomes if o.utterance in part]) for name, part in sets.items()]
    return f"""## Recognition: CPU time and word error

whisper-small, one thread, no vocabulary prompt. The peer is faster-whisper 1.2.1 on the same int8 weights:
greedy, no timestamps, no temperature fallback. The two take each file in turn; wozline's time is that of
the whole `wozline server` process, over TCP, until the first result. The second has word times,
and an n-best list for doubtful turns.

{table(["turns", "files", "mean s", "peer CPU s", "wozline CPU s", "times less", "second, CPU s"], costs)}

The readers are those of Debian's Asterisk sounds, one a language, as 8 kHz µ-law; the noise is white.
Files are halved by a hash of their names (calls by call, digits by speaker), and this is the `{half}` half:
settings were tuned on the `tune` half. The wider window for noise was set on that half too, after
the `report` half had shown the need for it.
Case, accents and punctuation are ignored, and digits are spelled out.
The interval is a paired 95 % bootstrap over files. A rate far above the others comes from a file on which
Whisper loops.

{table(["speech", "words", "peer word error %", "wozline word error %", "difference"], errors)}
"""


def _cost_row(name: str, outcomes: list[Outcome]) -> list[object]:
    columns = [(each.utterance.seconds, each.peer_cpu, each.cpu, each.second_cpu) for each in outcomes]
    seconds, peer, ours, second = np.mean(columns, axis=0)
    figures = f"{seconds:.1f} {peer:.2f} {ours:.2f} {peer / ours:.1f} {second:.2f}"
    return [name, len(outcomes), *figures.split()]


def _error_row(name: str, outcomes: list[Outcome]) -> list[object]:
    peer, said = np.transpose([speech.errors(each.utterance, each.peer_text) for each in outcomes])
    ours = np.array([speech.errors(each.utterance, each.text)[0] for each in outcomes])
    draws = np.random.default_rng(0).integers(len(said), size=(2000, len(said)))
    low, high = np.percentile(100 * (ours - peer)[draws].sum(axis=1) / said[draws].sum(axis=1), (2.5, 97.5))
    peer_rate, our_rate = 100 * peer.sum() / said.sum(), 100 * ours.sum() / said.sum()
    difference = f"{our_rate - peer_rate:+.1f} ({low:+.1f} to {high:+.1f})"
    return [name, said.sum(), f"{peer_rate:.1f}", f"{our_rate:.1f}", difference]
