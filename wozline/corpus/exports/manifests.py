"""Lhotse, NeMo and Hugging Face's audiofolder: a WAV file and a JSON line for each turn."""

from pathlib import Path
from typing import Any

from wozline.audio.g711 import RATE
from wozline.corpus.exports.model import Dialog, Utterance
from wozline.corpus.exports.selection import Selection
from wozline.corpus.exports.writing import LineFiles, write_turn


def write_lhotse(selection: Selection, folder: Path) -> None:
    with LineFiles(folder) as files:
        for dialog, turn in selection.speech():
            span = {"id": turn.id, "start": 0.0, "duration": turn.seconds, "channel": 0}
            recording = {
                "id": turn.id,
                "sources": [{"type": "file", "channels": [0], "source": write_turn(folder, dialog, turn)}],
                "sampling_rate": RATE,
                "num_samples": turn.samples,
                "duration": turn.seconds,
                "channel_ids": [0],
            }
            custom = dialog.facts(turn) | {
                "translated_text": {language: one.text for language, one in turn.translations.items()},
                "translation_layers": {language: one.layer for language, one in turn.translations.items()},
            }
            own = {name: custom.pop(name) or None for name in ("language", "speaker", "gender")}
            supervision = span | own | {"recording_id": turn.id, "text": turn.acoustic, "custom": custom}
            cut = span | {"supervisions": [supervision], "recording": recording, "type": "MonoCut"}
            for name, record in (("recordings", recording), ("supervisions", supervision), ("cuts", cut)):
                files.add_json(f"{dialog.split}/{name}.jsonl.gz", record)


def write_nemo(selection: Selection, folder: Path) -> None:
    with LineFiles(folder) as files:
        for dialog, turn in selection.speech():
            audio = {"audio_filepath": write_turn(folder, dialog, turn), "text": turn.acoustic}
            files.add_json(f"{dialog.split}_manifest.json", audio | _columns(selection, dialog, turn))


def write_audiofolder(selection: Selection, folder: Path) -> None:
    with LineFiles(folder) as files:
        for dialog, turn in selection.speech():
            audio = {"file_name": write_turn(folder / dialog.split, dialog, turn), "text": turn.acoustic}
            files.add_json(f"{dialog.split}/metadata.jsonl", audio | _columns(selection, dialog, turn))


def _columns(selection: Selection, dialog: Dialog, turn: Utterance) -> dict[str, Any]:
    """Every line has every column, and never null, or `datasets` would give the splits different types."""
    columns = {"id": turn.id, "duration": turn.seconds} | dialog.facts(turn)
    for language in selection.target_languages:
        translated = turn.translations.get(language)
        columns[f"translation_{language}"] = translated.text if translated else ""
        columns[f"translation_{language}_layer"] = translated.layer if translated else ""
    return columns
