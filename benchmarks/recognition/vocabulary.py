"""What the hotel's vocabulary prompt gains, and whether it puts its words in anyone's mouth."""

import asyncio
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.recognition import speech
from benchmarks.recognition.server import Server, bare_server
from benchmarks.recognition.speech import Utterance, words
from benchmarks.report import table
from wozline.config.study import load_study
from wozline.operations.starters import write_starter


def measure(half: str, files: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        write_starter(Path(folder))
        vocabulary = list(load_study(Path(folder)).recognition.vocabulary)
    prompted = set(words(" ".join(vocabulary), "it"))
    short = speech.readers("it", half, 0.5, 2)[:files]
    sets = {
        "Sentences with an entry, synthetic": speech.holding(vocabulary, half, files // 8),
        "Hotel requests, synthetic, 10 dB noise": [each.noisy() for each in speech.requests(half, files)],
        "Other subjects, 10 dB noise": [each.noisy() for each in speech.readers("it", half, 2, 8)[:files]],
        "A word or two, 0 dB noise": [each.noisy(0) for each in short],
        "The same, played backwards": [replace(each, ulaw=each.ulaw[::-1], text="") for each in short],
    }
    columns = {name: [name, len(utterances)] for name, utterances in sets.items()}
    for given in ([], vocabulary):
        with bare_server(vocabulary=given) as server:
            for name, utterances in sets.items():
                texts = asyncio.run(_texts(server, utterances))
                planted = sum(
                    len((prompted & set(words(text, "it"))) - set(words(each.text, "it")))
                    for each, text in zip(utterances, texts, strict=True)
                )
                rate = f"{speech.error_rate(utterances, texts):.1f}" if utterances[0].text else "n/a"
                columns[name] += [rate, planted]
    header = [
        "speech",
        "files",
        "word error %, without",
        "unsaid words",
        "word error %, with",
        "unsaid words",
    ]
    return f"""## Recognition: the vocabulary prompt

The hotel's {len(vocabulary)} entries, on Italian speech. The first row's sentences come from the hotel's
grammar, as did those on which the entries were chosen; two are in both sets. An unsaid word is a word of the
prompt that is in a transcript although the speaker did not say it.
Noise and reversed speech are where Whisper leans on a prompt most.
Both guards on single words were added after the `report` half had shown unsaid words, so its count
flatters them. The threshold is below every prompted word that was really said in the `tune` half.

{table(header, list(columns.values()))}
"""


async def _texts(server: Server, utterances: list[Utterance]) -> list[str]:
    hypotheses = await asyncio.gather(*(server.stub.recognise(each.ulaw, "it") for each in utterances))
    return [hypothesis.text for hypothesis in hypotheses]
