"""Pronunciations from espeak-ng, for languages that have no rules here."""

import subprocess
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from wozline.errors import WozlineError


def espeak_ipa(words: Sequence[str], language: str) -> list[list[str]]:
    """Each word's phonemes in IPA, without stress."""
    # With -l, each line is a clause of its own, which gives a line of output.
    command = ["espeak-ng", "-q", "--ipa", "--sep= ", "-b", "1", "-l", "1000", "-v", language, "--stdin"]
    try:
        done = subprocess.run(command, input="\n".join(words), capture_output=True, encoding="utf-8")
    except FileNotFoundError:
        raise WozlineError(f'Pronouncing "{language}" needs the program espeak-ng. Install it.') from None
    if done.returncode:
        raise WozlineError(f'espeak-ng cannot pronounce "{language}": {done.stderr.strip()}')
    lines = done.stdout.splitlines()
    if len(words) == 1:
        lines = [" ".join(lines)]
    elif len(lines) != len(words):
        half = len(words) // 2
        return espeak_ipa(words[:half], language) + espeak_ipa(words[half:], language)
    unstressed = (line.replace("ˈ", "").replace("ˌ", "").split() for line in lines)
    # A change of language is shown as (en).
    return [[phoneme for phoneme in line if phoneme[0] != "("] for line in unstressed]


def to_sampa(phonemes: Sequence[str]) -> list[str]:
    return list(filter(None, (phoneme.translate(_sampa()) for phoneme in phonemes)))


@cache
def _sampa() -> dict[int, str]:
    table = tomllib.loads((files("wozline.corpus.lexicon") / "ipa_to_sampa.toml").read_text("utf-8"))
    return {ord(symbol): sampa for symbol, sampa in table.items()}
