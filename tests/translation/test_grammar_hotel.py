import re
import subprocess
import sys

import pytest

from wozline.translation.grammar import STARTER_GRAMMAR, Generator, load_grammar, training_pairs

NOTATION = re.compile(r"[<>{}\[\]()/|^*_#%]")


@pytest.fixture(scope="module")
def hotel():
    return load_grammar(STARTER_GRAMMAR)


def generate(*options):
    command = [sys.executable, "-m", "wozline", "generate", *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False)


def test_training_pairs_hold_thousands_of_words_in_their_right_forms(hotel):
    pairs = training_pairs(hotel, "it", "en")
    assert not [pair for pair in pairs if NOTATION.search("".join(pair))]
    assert len({word for _, english in pairs for word in re.findall(r"[a-z]+", english)}) > 5000
    assert set(pairs) >= {
        ("pagheremo", "we will pay"),
        ("mi sono svegliata", "I woke up"),
        ("ho scelto", "I chose"),
        ("portarci", "bring us"),
        ("gli asciugamani", "the towels"),
        ("lo specchio", "the mirror"),
        ("un'ora", "an hour"),
        ("le camere doppie", "the double rooms"),
    }


@pytest.mark.parametrize(("source", "target"), [("it", "es"), ("en", "it")])
def test_sentences_read_as_typed(hotel, source, target):
    generator = Generator(hotel, source, target)
    for _ in range(3000):
        pair = dict(zip((source, target), generator.pair(), strict=True))
        for text in pair.values():
            assert re.fullmatch(r"[¿¡]?[A-ZÀ-Ü0-9].*[.?!]", text)
            assert not NOTATION.search(text)
        assert not re.search(r"\b(di|a|da|in|su) (il|lo|la|i|gli|le) ", pair["it"])
        if "es" in pair:
            assert pair["es"].count("¿") == pair["es"].count("?")
            assert not re.search(r"\b(a|de) el ", pair["es"])


def test_the_command_labels_every_call_type_and_answer():
    header, *rows = (
        line.split("\t") for line in generate("--pairs", "2000", "--labelled").stdout.splitlines()
    )
    assert header == ["intent", "tokens", "tags"]
    assert len(rows) == 2000
    assert {intent for intent, _, _ in rows} == {
        *("information", "request", "cancel", "complaint", "change", "other"),
        *("yes", "no", "repeat", "done", "inform"),
    }
    assert all(len(tokens.split()) == len(tags.split()) for _, tokens, tags in rows)
    concepts = {tag[2:] for _, _, tags in rows for tag in tags.split()}
    assert concepts >= {"date", "hour", "room", "room_type", "name", "nights", "people"}


def test_the_command_repeats_itself_for_a_seed(hotel):
    generator = Generator(hotel, "it", "es", seed=7)
    expected = ["\t".join(generator.pair()) for _ in range(50)]
    assert generate("--pairs", "50", "--to", "es", "--seed", "7").stdout.splitlines() == expected


def test_the_command_names_a_fault_without_a_traceback(tmp_path):
    (tmp_path / "a.grammar").write_text("languages it en\n== START\n<MISSING>\n", encoding="utf-8")
    done = generate("--pairs", "1", "--grammar", str(tmp_path))
    assert done.returncode == 1
    assert done.stderr == f"wozline: {tmp_path / 'a.grammar'}:3: <MISSING> has no rule.\n"
