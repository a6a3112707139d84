"""Calls with real speech and a recogniser's texts, as the transcription desk gets them."""

import itertools

from tests.rig.speech import silence, spoken
from wozline.audio.g711 import RATE
from wozline.corpus.recording import Recording
from wozline.corpus.review import saving
from wozline.corpus.settling import settle
from wozline.corpus.tables.base import now
from wozline.corpus.texts import best_texts, find_turn
from wozline.protocol import entries
from wozline.protocol.hypothesis import Concept, Hypothesis, Meaning, Transcript, Translation

PAUSE = 2  # seconds before and after each turn

_numbers = itertools.count(1)


def meaning_of(text, type="request", **concepts):
    """Each concept is given by its words, which are its value too."""
    places = sorted((text.index(words), name, words) for name, words in concepts.items())
    found = [
        Concept(name=name, value=words, text=words, start=at, end=at + len(words))
        for at, name, words in places
    ]
    return Meaning(type=type, confidence=0.9, concepts=found)


def heard(text, *others, en=None, meaning=None):
    return Hypothesis(
        model="test",
        transcripts=[Transcript(text=one, confidence=0.5) for one in (text, *others)],
        translations={"en": [Translation(text=en, confidence=0.5, engine="test")]} if en else {},
        meaning=meaning,
    )


def recorded_call(corpus, *hypotheses, later=(), **opened):
    """Each turn has the same recorded sentence for audio. `later` entries follow the last turn."""
    call, speech = f"call-{next(_numbers):04}", spoken("conf-onlyperson")
    recording, at = Recording(corpus.files(call)), PAUSE
    track = (silence(PAUSE) + speech) * len(hypotheses) + silence(PAUSE)
    recording.add_audio(track, track)
    journal = [
        entries.Opened(at=0, started_at=now(), line="sip", language="it", staffed=False, **opened),
        entries.Consented(at=0, wording="Press one."),
        entries.PromptStarted(at=0, prompt="request", text="Mi dica.", seconds=1, digest="", wizard=None),
    ]
    for number, hypothesis in enumerate(hypotheses, 1):
        end = round(at + len(speech) / RATE, 2)
        journal += [
            entries.TurnEnded(at=end, turn=number, start=at, end=end, mode="auto"),
            entries.Heard(
                at=end,
                turn=number,
                hypothesis=heard(hypothesis) if isinstance(hypothesis, str) else hypothesis,
            ),
        ]
        at = end + PAUSE
    for entry in (*journal, *later, entries.Closed(at=at, ending="caller")):
        recording.add_entry(entry)
    recording.flush(sync=False)
    recording.close()
    settle(corpus)
    return call


def review(corpus, call, number, it, author="ada", labels=None, **translations):
    with corpus.writing() as session:
        turn = find_turn(session, call, number)
        texts = {"it": it} | translations
        edits = {
            code: saving.Edit(text=text, seen=saving.version_of(turn, code)) for code, text in texts.items()
        }
        saving.save(session, corpus.study, turn, edits, author, labels)


def stored_texts(corpus, call, number):
    with corpus.reading() as session:
        best = best_texts(find_turn(session, call, number))
        return {code: (text.layer, text.text) for code, text in best.items()}


def stored_span(corpus, call, number):
    with corpus.reading() as session:
        turn = find_turn(session, call, number)
        return turn.start, turn.end
