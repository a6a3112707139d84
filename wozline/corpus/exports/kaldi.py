"""A Kaldi data folder for each split, and the dict folder."""

from collections import defaultdict
from itertools import groupby
from pathlib import Path

from wozline.corpus.exports.lexicons import Vocabulary
from wozline.corpus.exports.selection import Selection
from wozline.corpus.exports.writing import LineFiles, write_lines, write_turn

_GENDERS = {"m": "m", "male": "m", "man": "m", "f": "f", "female": "f", "woman": "f"}


def write_kaldi(selection: Selection, folder: Path) -> None:
    vocabulary = Vocabulary(selection)
    genders: dict[str, dict[str, str | None]] = defaultdict(dict)  # by split and speaker
    with LineFiles(folder) as files:
        for dialog, turn in selection.speech():
            vocabulary.add(turn)
            genders[dialog.split][turn.speaker] = _GENDERS.get(dialog.traits["gender"].lower())
            values = {
                "wav.scp": write_turn(folder, dialog, turn),
                "text": " ".join(turn.words) or "<unk>",
                "utt2spk": turn.speaker,
                "utt2dur": turn.seconds,
                "reco2dur": turn.seconds,
            }
            for name, value in values.items():
                files.add(f"{dialog.split}/{name}", f"{turn.id} {value}")
    for split, speakers in genders.items():
        _finish(folder / split, speakers)
    vocabulary.write_kaldi(folder)


def _finish(folder: Path, genders: dict[str, str | None]) -> None:
    # Kaldi wants the C locale's order, which is that of the bytes.
    for path in list(folder.iterdir()):
        path.write_bytes(b"".join(sorted(path.read_bytes().splitlines(keepends=True))))
    with (folder / "utt2spk").open(encoding="utf-8") as lines:
        speakers = groupby(map(str.split, lines), key=lambda pair: pair[1])
        write_lines(
            folder / "spk2utt", (" ".join([who, *(turn for turn, _ in own)]) for who, own in speakers)
        )
    if all(genders.values()):
        write_lines(folder / "spk2gender", (f"{who} {gender}" for who, gender in sorted(genders.items())))
