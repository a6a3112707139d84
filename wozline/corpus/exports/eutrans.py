"""The form of the EuTrans corpus: a µ-law file for each turn, with its transcripts, and dict.txt."""

from pathlib import Path

from wozline.audio.files import wav_bytes
from wozline.corpus.exports.lexicons import Vocabulary
from wozline.corpus.exports.selection import Selection
from wozline.corpus.exports.writing import made_room, turn_ulaw


def write_eutrans(selection: Selection, folder: Path) -> None:
    vocabulary = Vocabulary(selection)
    for dialog, turn in selection.speech():
        vocabulary.add(turn)
        audio = made_room(folder / dialog.split / turn.speaker / f"{turn.id}.wav")
        audio.write_bytes(wav_bytes(turn_ulaw(dialog, turn)))
        texts = {"markup": turn.markup, "acoustic": turn.acoustic, turn.language: turn.text}
        texts |= {language: translated.text for language, translated in turn.translations.items()}
        for name, text in texts.items():
            audio.with_suffix(f".{name}.txt").write_bytes(f"{text}\n".encode())
    vocabulary.write_dict(folder)
