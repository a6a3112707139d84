"""Loads exports with Lhotse, datasets and kaldiio, in their own environment, and prints them."""

import json
import os
import sys
from pathlib import Path

import datasets
import kaldiio
import lhotse
import soundfile
from lhotse.kaldi import load_kaldi_data_dir

root, found = Path(sys.argv[1]), {"lhotse": {}, "kaldi": {}, "audiofolder": {}}

os.chdir(root / "lhotse")
for split in ("train", "dev", "test"):
    recordings, supervisions, cuts = (
        lhotse.load_manifest(f"{split}/{name}.jsonl.gz") for name in ("recordings", "supervisions", "cuts")
    )
    lhotse.validate_recordings_and_supervisions(recordings, supervisions, read_data=True)
    lhotse.validate(cuts, read_data=True)
    found["lhotse"][split] = [
        [cut.load_audio().shape[1], cut.supervisions[0].text, cut.supervisions[0].translated_text]
        for cut in cuts
    ]

os.chdir(root / "kaldi")
for split in ("train", "dev", "test"):
    _, supervisions, _ = load_kaldi_data_dir(split, 8000)
    audio = kaldiio.load_scp(f"{split}/wav.scp")
    found["kaldi"][split] = [[len(audio[one.id][1]), one.text] for one in supervisions]

os.chdir(root)
for split, rows in datasets.load_dataset("audiofolder", data_dir="audiofolder").items():
    # Decoding in `datasets` takes librosa, so the file that it found is opened instead.
    table = rows.data.to_pylist()
    found["audiofolder"][split] = [
        [soundfile.info(row["audio"]["path"]).frames, row["text"], row["translation_en"]] for row in table
    ]

print(json.dumps(found))
