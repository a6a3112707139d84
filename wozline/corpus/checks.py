"""The automatic checks before a release: completeness, audio, markup, and the lexicon."""

import math
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from wozline.audio import g711
from wozline.audio.g711 import RATE
from wozline.corpus.exports.selection import Selection
from wozline.corpus.exports.writing import SHORTFALL
from wozline.corpus.lexicon.entries import reviewed_words
from wozline.corpus.lexicon.pronouncing import is_sayable, split_variant
from wozline.corpus.markup import MarkupError, is_noise, markup_text, resolve, spoken_words
from wozline.corpus.sentences import is_stale
from wozline.corpus.store import Corpus
from wozline.corpus.tables.calls import Turn
from wozline.corpus.texts import best_texts

CLIPPED = 0.01  # of the samples, at µ-law's two highest steps
QUIET_DB = -50
WORDS_A_SECOND = 8


class Finding(NamedTuple):
    call: str
    turn: int | None
    area: Literal["completeness", "audio", "markup", "lexicon"]
    message: str
    blocking: bool = False  # otherwise a warning

    def __str__(self) -> str:
        place = f"call {self.call}" + (f", turn {self.turn}" if self.turn is not None else "")
        return f"{'fault' if self.blocking else 'warning'}: {place}: {self.area}: {self.message}"


def check_corpus(corpus: Corpus, include_unreviewed: bool = False) -> Iterator[Finding]:
    with Selection(corpus, include_unreviewed) as selection:
        yield from check_selection(selection)


def check_selection(selection: Selection) -> Iterator[Finding]:
    """A word that the lexicon lacks is reported once, where it was first said."""
    settled: dict[str, set[tuple[str, int]]] = {}
    for call in selection.calls():
        turns = list(filter(selection.admits, call.turns))
        waiting = sum(_has_audio(turn) and not selection.admits(turn) for turn in call.turns)
        if turns and waiting:
            yield Finding(
                call.id, None, "completeness", f"turns left out of the dialog, unreviewed: {waiting}"
            )
        for turn in turns:
            findings = check_turn(selection.corpus, turn)
            yield from findings
            if _has_audio(turn) and not any(one.area == "markup" and one.blocking for one in findings):
                if turn.language not in settled:
                    settled[turn.language] = reviewed_words(selection.session, turn.language)
                yield from _lexicon(turn, settled[turn.language])


def check_turn(corpus: Corpus, turn: Turn) -> list[Finding]:
    if turn.language not in (best := best_texts(turn)):
        return [Finding(turn.call_id, turn.number, "completeness", "there is no transcript")]
    try:
        written, acoustic = resolve(markup_text(best[turn.language]))
    except MarkupError as error:
        return [Finding(turn.call_id, turn.number, "markup", str(error), blocking=True)]
    findings = [*_completeness(turn, corpus.study.language, corpus.study.translate_to)] if written else []
    if acoustic and _has_audio(turn):
        findings += [
            Finding(turn.call_id, turn.number, "markup", slip) for slip in markup_slips(written, acoustic)
        ]
        findings += _audio(corpus, turn, len(acoustic.split()))
    return findings


def _has_audio(turn: Turn) -> bool:
    return turn.track == "caller" and turn.end > turn.start


def _completeness(turn: Turn, source: str, targets: tuple[str, ...]) -> Iterator[Finding]:
    best = best_texts(turn)
    for language in targets if turn.language == source else ():
        if language not in best or not best[language].text.strip():
            message = f"there is no translation into {language}"
        elif best[language].layer == "machine":
            message = f"no one has checked the translation into {language}"
        elif is_stale(best[language]):
            message = f"the transcript has changed since its translation into {language}"
        else:
            continue
        yield Finding(turn.call_id, turn.number, "completeness", message)


def markup_slips(written: str, acoustic: str) -> Iterator[str]:
    slips = {
        "punctuation in the acoustic transcript; write /{}//": re.search(r"[.,;:?!]", acoustic),
        "a variant's number in the text for translation; write //{}/": re.search(r"\\\d+", written),
        "a noise in the text for translation; write //{}/": re.search(r"\[(?!redacted)\w+\]", written),
    }
    for advice, found in slips.items():
        if found:
            yield advice.format(found[0])


def _audio(corpus: Corpus, turn: Turn, words: int) -> Iterator[Finding]:
    def finding(message: str, blocking: bool = False) -> Finding:
        return Finding(turn.call_id, turn.number, "audio", message, blocking)

    seconds = turn.end - turn.start
    try:
        samples = g711.decode(corpus.files(turn.call_id).span(turn.track, turn.start, turn.end))
    except FileNotFoundError:
        yield finding("the track is missing", blocking=True)
        return
    if not len(samples) or len(samples) < seconds * RATE - SHORTFALL:
        yield finding("the turn ends after its track does", blocking=True)
        return
    if (clipped := np.count_nonzero(np.abs(samples) > 31_000) / len(samples)) > CLIPPED:
        yield finding(f"{clipped:.0%} of the samples are clipped")
    if (level := 10 * math.log10(g711.power(samples) + 1e-10)) < QUIET_DB:
        yield finding(f"the level is only {level:.0f} dB")
    if words > WORDS_A_SECOND * seconds + 1:
        yield finding(f"{words} words cannot have been said in {seconds:.1f} s")
    for other in turn.call.turns:
        if (
            other.track == turn.track
            and other.number < turn.number
            and min(other.end, turn.end) - max(other.start, turn.start) > 0.001
        ):
            yield finding(f"it overlaps turn {other.number}")


def _lexicon(turn: Turn, settled: set[tuple[str, int]]) -> Iterator[Finding]:
    for said in spoken_words(resolve(markup_text(best_texts(turn)[turn.language])).acoustic):
        if not is_noise(said) and (key := split_variant(said)) not in settled:
            settled.add(key)
            proposed = key[1] == 1 and is_sayable(key[0])
            lack = "has only a proposed pronunciation" if proposed else "has no pronunciation"
            yield Finding(turn.call_id, turn.number, "lexicon", f'"{said}" {lack}', blocking=not proposed)
