"""The speech to recognise, split in two halves: one to tune on and one to report."""

import csv
import gzip
import re
import subprocess
import tempfile
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import jiwer
import numpy as np

from wozline.audio import g711
from wozline.audio.files import read_audio
from wozline.audio.g711 import RATE
from wozline.translation.grammar import STARTER_GRAMMAR, Generator, load_grammar

SOUNDS = Path("/usr/share/asterisk/sounds")
DIGITS = {
    "it": "zero uno due tre quattro cinque sei sette otto nove",
    "es": "cero uno dos tres cuatro cinco seis siete ocho nueve",
    "en": "zero one two three four five six seven eight nine",
}


@dataclass(frozen=True)
class Utterance:
    name: str
    language: str
    text: str
    ulaw: bytes

    @property
    def seconds(self) -> float:
        return len(self.ulaw) / RATE

    def noisy(self, decibels: float = 10) -> "Utterance":
        samples = g711.decode(self.ulaw).astype(float)
        noise = np.random.default_rng(_hash(self.name)).standard_normal(len(samples))
        samples += noise * samples.std() / 10 ** (decibels / 20)
        ulaw = g711.encode(samples.clip(-32768, 32767).astype(np.int16))
        return replace(self, name=f"{self.name}+noise", ulaw=ulaw)


def _hash(name: str) -> int:
    return zlib.crc32(name.encode())


def _in_half(name: str, half: str) -> bool:
    return ("tune", "report")[_hash(name) % 2] == half


def readers(language: str, half: str, shortest: float, longest: float) -> list[Utterance]:
    """Debian's Asterisk prompts, one professional reader a language, in a fixed random order."""
    script = Path(f"/usr/share/doc/asterisk-core-sounds-{language}/core-sounds-{language}.txt.gz")
    found = {}
    for line in gzip.decompress(script.read_bytes()).decode("utf-8-sig", "replace").splitlines():
        name, _, text = line.partition(":")
        file = SOUNDS / language / f"{name}.wav"
        # Brackets hold directions to the reader, or name a sound.
        if file.is_file() and _in_half(name, half) and not re.search(r"[\[(<*#]", text):
            utterance = Utterance(f"{language}/{name}", language, text.strip(), g711.encode(read_audio(file)))
            if shortest <= utterance.seconds <= longest:
                found[name] = utterance
    return sorted(found.values(), key=lambda utterance: _hash(utterance.name[::-1]))


def conversations(data: Path, half: str) -> list[Utterance]:
    """Segments of Harper Valley's telephone calls, halved by call."""
    found = []
    with (data / "harper-valley/segments.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if _in_half(row["file"].partition("_")[0], half) and not re.search(r"[\[<~]", row["text"]):
                track = g711.encode(read_audio(data / "harper-valley" / row["file"]))
                start, end = (int(row[edge]) * RATE // 1000 for edge in ("start_ms", "end_ms"))
                ulaw = track[max(0, start - RATE // 4) : end + RATE // 4]
                found.append(Utterance(f"{row['file']}@{start}", "en", row["text"], ulaw))
    return found


def digits(data: Path, half: str) -> list[Utterance]:
    """Single spoken digits, halved by speaker."""
    files = sorted((data / "digits").glob("*.wav"))
    speakers = sorted({file.stem.split("_")[1] for file in files})[half == "report" :: 2]
    chosen = (file for file in files if file.stem.split("_")[1] in speakers)
    return [Utterance(file.stem, "en", file.stem[0], g711.encode(read_audio(file))) for file in chosen]


def words(text: str, language: str) -> list[str]:
    """Without case, accents or punctuation, and with digits spelled out one by one."""
    plain = "".join(c for c in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(c))
    spelled = re.sub(r"[0-9]", lambda digit: f" {DIGITS[language].split()[int(digit[0])]} ", plain)
    return re.findall(r"\w+", spelled)


def errors(utterance: Utterance, heard: str) -> tuple[int, int]:
    """How many word errors, in how many words."""
    said = words(utterance.text, utterance.language)
    counts = jiwer.process_words(" ".join(said), " ".join(words(heard, utterance.language)))
    return counts.substitutions + counts.deletions + counts.insertions, len(said)


def requests(half: str, count: int) -> list[Utterance]:
    """Model-written hotel requests of 3 to 5 s, spoken by Festival's synthetic Italian voice."""
    table = Path(__file__).parent.parent / f"data/hotel-requests.{'dev' if half == 'tune' else 'test'}.tsv"
    found = []
    for line in table.read_text("utf-8").splitlines()[1:]:
        text = line.split("\t")[1]
        if 45 <= len(text) <= 75 and len(found) < count:
            utterance = Utterance(text, "it", text, _festival(text))
            if 3 <= utterance.seconds <= 5:
                found.append(utterance)
    return found


def holding(entries: Sequence[str], half: str, each: int) -> list[Utterance]:
    """Short sentences of the hotel's grammar that hold the entries, in Festival's synthetic voice."""
    generator = Generator(load_grammar(STARTER_GRAMMAR), "it", "en", seed=1)
    texts = dict.fromkeys(generator.pair()[0] for _ in range(20_000))
    short = [text for text in texts if 25 <= len(text) <= 70 and _in_half(text, half)]
    short = [text for text in short if "check-out?" not in text]  # on which Festival crashes
    found = [[text for text in short if entry.lower() in text.lower()][:each] for entry in entries]
    return [Utterance(text, "it", text, _festival(text)) for text in dict.fromkeys(chain(*found))]


def live_turns(half: str, count: int) -> list[Utterance]:
    pairs = zip(requests(half, count // 2), readers("it", half, 3, 5), strict=False)
    return [utterance for pair in pairs for utterance in pair]


def last_sound(ulaw: bytes) -> int:
    loudness = np.abs(g711.decode(ulaw).astype(int))
    return int(np.flatnonzero(loudness > loudness.max() / 30)[-1])


def _festival(text: str) -> bytes:
    with tempfile.NamedTemporaryFile(suffix=".wav") as wav:
        command = ["text2wave", "-eval", "(voice_pc_diphone)", "-o", wav.name]
        subprocess.run(command, input=text.encode("latin-1", "ignore"), check=True)
        return g711.encode(read_audio(Path(wav.name)))


def error_rate(utterances: Sequence[Utterance], texts: Sequence[str]) -> float:
    wrong, said = np.sum([errors(*pair) for pair in zip(utterances, texts, strict=True)], axis=0)
    return float(100 * wrong / said)
