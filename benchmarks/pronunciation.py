"""The Italian rules beside espeak-ng, on Wiktionary's words."""

import argparse
import hashlib
import re
import time
from collections import defaultdict
from pathlib import Path

from benchmarks.report import publish, table
from wozline.corpus.lexicon.espeak import espeak_ipa, to_sampa
from wozline.corpus.lexicon.pronouncing import propose_all
from wozline.corpus.lexicon.spelling import spelling_rules

# These count as the same: open and closed vowels, glides, and allophones that only espeak-ng writes.
SAME = str.maketrans("EOIUjw4NF", "eoiuiurnn")


def fold(phonemes: list[str]) -> str:
    """Also s and z, and the length of the consonants that are always long between vowels."""
    long = (re.sub(r"^(.)(.?):$", r"\1\2" if p[0] in "aeiouEO" else r"\1\1\2", p) for p in phonemes)
    text = re.sub("(?<!d)z", "s", "".join(long).translate(SAME))
    text = re.sub("(?:ts|t)(?=ts)|(?:dz|d)(?=dz)", "", text.replace("tStS", "ttS").replace("dZdZ", "ddZ"))
    return re.sub(r"([LJS])\1", r"\1", text)


def is_held_out(word: str) -> bool:
    return hashlib.sha256(word.lower().encode()).digest()[0] % 2 == 1


def references(data: Path, held_out: bool) -> dict[str, set[str]]:
    found = defaultdict(set)
    for line in (data / "wikipron" / "it.tsv").read_text("utf-8").splitlines()[1:]:
        word, ipa = line.split("\t")
        if is_held_out(word) == held_out:
            found[word].add(fold(to_sampa(ipa.split())))
    return found


def wrong(truth: dict[str, set[str]], said: list[list[str]]) -> list[str]:
    return [word for word, phonemes in zip(truth, said, strict=True) if fold(phonemes) not in truth[word]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    rows = []
    for half, held_out in (("development", False), ("held out", True)):
        truth = references(data, held_out)
        words = list(truth)
        started = time.process_time()
        ours = [phonemes.split() for phonemes in propose_all(words, "it")]
        speed = len(words) / (time.process_time() - started)
        theirs = [to_sampa(ipa) for ipa in espeak_ipa(words, "it")]
        counts = (len(wrong(truth, said)) for said in (ours, theirs))
        listed = sum(word.lower() in spelling_rules("it").exceptions for word in words)
        rows.append([half, len(words), *(f"{100 * n / len(words):.2f} % ({n})" for n in counts), listed])
    header = ["half", "words", "wozline wrong", "espeak-ng wrong", "words in the exception list"]
    publish(
        "pronunciation",
        f"""## Italian pronunciation

A tenth of Wiktionary's Italian words (Wiktionary editors, CC BY-SA, through WikiPron), halved by a hash of
the word. The rules were corrected on the development half only, and the exception list was written without
the data. A word is right if it matches any of its listed pronunciations, once open and closed vowels, s and
z, glides and always-long consonants are folded. The voicing of z (ts or dz) is not folded.

{table(header, rows)}

The rules read {speed:,.0f} words a CPU second.""",
    )


if __name__ == "__main__":
    main()
