import pytest

from wozline.errors import WozlineError
from wozline.translation.bitext import read_parallel, read_tmx, read_tsv

PAIRS = [("Sì", "Yes"), ("Grazie", "Thanks")]


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


def test_parallel_files_keep_in_step_over_empty_lines(saved):
    assert (
        read_parallel(saved("\ufeffSì\r\n\r\nGrazie\r\n\r\n", "it"), saved("Yes\nlost\nThanks", "en"))
        == PAIRS
    )


def test_unequal_files_are_refused(saved):
    with pytest.raises(WozlineError, match=r"it has 2 lines and .*en has 1"):
        read_parallel(saved("a\nb\n", "it"), saved("a\n", "en"))


def test_other_encoding_is_named_with_its_line(saved):
    with pytest.raises(WozlineError, match="line 2: this is not UTF-8"):
        read_tsv(saved("a\tb\nSì\tYes", encoding="latin-1"), "it", "en")


@pytest.mark.parametrize(
    "text",
    ["Sì\tYes\n\nGrazie\tThanks\n", 'Our pairs\n\nid\tEN\tIT\n1\t"Yes"\tSì\n2\tThanks\tGrazie'],
)
def test_table_with_or_without_a_header(saved, text):
    assert read_tsv(saved(text), "it", "en") == PAIRS


@pytest.mark.parametrize("text", ["it\tes\nSì\tSí", "1\tSì\tYes", "Sì;Yes"])
def test_ambiguous_table_is_refused(saved, text):
    with pytest.raises(WozlineError, match="line 1"):
        read_tsv(saved(text), "it", "en")


def test_tmx_gives_the_words_of_units_in_both_languages(saved):
    text = """<tmx><body>
    <tu><tuv xml:lang="en-GB"><seg><bpt>&lt;b></bpt>Yes</seg></tuv><tuv xml:lang="IT"><seg>Sì</seg></tuv></tu>
    <tu><tuv xml:lang="it"><seg>No</seg></tuv><tuv xml:lang="es"><seg>No</seg></tuv></tu>
    <tu><tuv xml:lang="it"><seg><hi>Grazie</hi></seg></tuv><tuv xml:lang="en"><seg>Thanks</seg></tuv></tu>
    </body></tmx>"""
    assert read_tmx(saved(text), "it", "en") == PAIRS
