"""The formats that a corpus goes out in."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from wozline.corpus.exports import eutrans, kaldi, lcstar, lexicons, manifests, texts, tiers
from wozline.corpus.exports.selection import Selection
from wozline.errors import WozlineError, did_you_mean


class Format(NamedTuple):
    write: Callable[[Selection, Path], None]
    needs: Literal["audio", "a translation", "words", "labels"]
    description: str


FORMATS = {
    "lcstar": Format(lcstar.write_lcstar, "a translation", "LC-STAR XML, aligned by sentence, with its DTD"),
    "lhotse": Format(manifests.write_lhotse, "audio", "Lhotse recordings, supervisions and cuts"),
    "kaldi": Format(kaldi.write_kaldi, "audio", "Kaldi data folders and a dict folder"),
    "nemo": Format(manifests.write_nemo, "audio", "NeMo manifests"),
    "audiofolder": Format(manifests.write_audiofolder, "audio", "A Hugging Face audiofolder"),
    "textgrid": Format(tiers.write_textgrid, "audio", "A Praat TextGrid and a WAV file for each call"),
    "eaf": Format(tiers.write_eaf, "audio", "An ELAN file and a WAV file for each call"),
    "tmx": Format(texts.write_tmx, "a translation", "TMX 1.4 translation memories"),
    "bitext": Format(texts.write_bitext, "a translation", "Line-parallel sentences"),
    "lm-text": Format(texts.write_language_model_text, "words", "The words as said, a turn a line"),
    "labels": Format(texts.write_labels, "labels", "Call types and BIO concept tags, a turn a row"),
    "eutrans": Format(
        eutrans.write_eutrans, "audio", "A µ-law file and transcripts for each turn, and dict.txt"
    ),
    "lexicon": Format(lexicons.write_lexicon, "audio", "Pronunciations, as dict.txt and a Kaldi dict folder"),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise WozlineError(
            f'"{name}" is not a format.{did_you_mean(name, FORMATS)} They are: {", ".join(FORMATS)}.'
        )
    return FORMATS[name]
