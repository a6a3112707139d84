"""The pronunciations of an export's words, as dict.txt and as Kaldi's dict folder."""

from collections import defaultdict
from pathlib import Path

from wozline.corpus.exports.model import Utterance
from wozline.corpus.exports.selection import Selection
from wozline.corpus.exports.writing import write_lines
from wozline.corpus.lexicon.dictionary import Dictionary, dict_lines, dictionary, kaldi_lines
from wozline.corpus.lexicon.entries import entries
from wozline.corpus.markup import is_noise


class Vocabulary:
    """Only words that go out are listed: the study's lexicon may hold a name from a call that does not."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._words: dict[str, set[str]] = defaultdict(set)

    def add(self, turn: Utterance) -> None:
        self._words[turn.language].update(turn.words)

    def write_dict(self, folder: Path) -> None:
        for language in self._words:
            write_lines(folder / f"{self._name(language)}.txt", dict_lines(self._dictionary(language)))

    def write_kaldi(self, folder: Path) -> None:
        for language, words in self._words.items():
            said = self._dictionary(language)
            phonemes = {
                one for variants in said.values() for line in variants.values() for one in line.split()
            }
            noises = [f"{word} NSN" for word in sorted(filter(is_noise, words))]
            files = {
                "lexicon": ["!SIL SIL", "<unk> SPN", *noises, *kaldi_lines(said)],
                "nonsilence_phones": sorted(phonemes),
                "silence_phones": ["SIL", "SPN", "NSN"],
                "optional_silence": ["SIL"],
                "extra_questions": [],
            }
            for name, lines in files.items():
                write_lines(folder / self._name(language) / f"{name}.txt", lines)

    def _name(self, language: str) -> str:
        return "dict" if language == self._selection.study.language else f"dict-{language}"

    def _dictionary(self, language: str) -> Dictionary:
        return dictionary(self._words[language], entries(self._selection.session, language), language)


def write_lexicon(selection: Selection, folder: Path) -> None:
    vocabulary = Vocabulary(selection)
    for _, turn in selection.speech():
        vocabulary.add(turn)
    vocabulary.write_dict(folder)
    vocabulary.write_kaldi(folder)
