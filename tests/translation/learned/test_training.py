import itertools
import json
import shutil
import subprocess

import pytest
from typer.testing import CliRunner

from wozline.cli import app
from wozline.errors import WozlineError
from wozline.translation.learned import Corpus, load, train


def trained(folder, *corpora, source="it", target="en", **options):
    train(corpora, folder, source=source, target=target, **options)
    return load(folder)


def test_same_pairs_give_the_same_files(toy_pairs, folders, tmp_path):
    stages = []
    trained(tmp_path / "again", Corpus(toy_pairs), progress=lambda _, done: stages.append(done))
    for file in (folders / "loglinear").iterdir():
        assert file.read_bytes() == (tmp_path / "again" / file.name).read_bytes(), file.name
    assert stages == sorted(stages)
    assert stages[-1] == 1


def test_output_mirrors_a_tokenised_lower_case_target(toy_pairs, tmp_path):
    pairs = [(s, f"{t[:-1].lower().replace(',', ' ,')} {t[-1]}") for s, t in toy_pairs[:300]]
    translator = trained(tmp_path / "model", Corpus(pairs), tune=False)
    assert translator.translate_text("Voglio una camera grande, grazie.") == "i want a big room , thanks ."


def test_languages_without_rules_are_learned_with_their_digits(toy_pairs, tmp_path):
    translator = trained(tmp_path / "model", Corpus(toy_pairs), source="xx", target="yy", tune=False)
    assert (
        translator.translate_text("Avete una camera grande per 40 notti?")
        == "Do you have a big room for 40 nights?"
    )


@pytest.mark.parametrize(("weight", "word"), [(0.1, "room"), (300, "bedroom")])
def test_weight_decides_whether_a_small_corpus_is_heard(toy_pairs, tmp_path, weight, word):
    real = [(s, t.replace("room", "bedroom")) for s, t in toy_pairs[:60] if "camera" in s]
    translator = trained(tmp_path / "model", Corpus(toy_pairs[60:]), Corpus(real, weight), tune=False)
    assert translator.translate_text("Vorrei una camera grande.") == f"I would like a big {word}."


def test_reranker_ties_the_end_of_a_translation_to_the_start_of_its_source(tmp_path):
    middles = [
        " ".join(words) for words in itertools.permutations(["ba", "be", "bi", "bo", "bu", "da", "de"], 5)
    ][::4]
    pairs = [
        (f"{first} {middle} fa fe fi fo fu .", f"go {middle.replace(' ', 'x ')}x la le li lo lu {last} .")
        for middle, (first, last) in zip(middles, itertools.cycle([("ka", "now"), ("ko", "later")]))
    ]
    translator = trained(tmp_path / "model", Corpus(pairs[20:]), source="xx", target="yy")
    assert [translator.translate_text(source) for source, _ in pairs[:20]] == [t for _, t in pairs[:20]]


@pytest.mark.parametrize("engine", ["loglinear", "transducer"])
def test_one_pair_is_enough_among_empty_and_endless_lines(tmp_path, engine):
    pairs = [("", ""), ("ciao", "hello"), ("a b c d e " * 200, "v w x y z " * 200)]
    assert trained(tmp_path / "model", Corpus(pairs), engine=engine).translate_text("ciao") == "hello"


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        (Corpus([("", "hello")]), {}, "needs sentence pairs"),
        (Corpus([("a", "b")], 0), {}, "above zero"),
        (Corpus([("a", "b")]), {"engine": "transduser"}, "Did you mean transducer"),
        (Corpus([("a", "b")]), {"source": "Italian!"}, "not a language code"),
    ],
)
def test_bad_arguments_are_named(tmp_path, corpus, options, message):
    with pytest.raises(WozlineError, match=message):
        trained(tmp_path / "model", corpus, **options)


def test_training_replaces_a_model_but_no_other_files(tmp_path):
    trained(tmp_path / "model", Corpus([("ciao", "hello")]))
    assert trained(tmp_path / "model", Corpus([("ciao", "hi")])).translate_text("ciao") == "hi"
    with pytest.raises(WozlineError, match="not a translation model"):
        trained(tmp_path, Corpus([("ciao", "hi")]))


def test_damaged_or_foreign_model_is_refused(folders, tmp_path):
    model = shutil.copytree(folders / "transducer", tmp_path / "model")
    (model / "ngrams.arcs.npy").write_bytes((model / "ngrams.arcs.npy").read_bytes()[:500])
    with pytest.raises(WozlineError, match="not a whole translation model"):
        load(model)
    (model / "model.json").write_text(json.dumps({"format": 999}))
    with pytest.raises(WozlineError, match="format 999"):
        load(model)


def test_exported_transducer_translates_in_openfst(toy_pairs, tmp_path):
    for name, lines in zip(("it", "en"), zip(*toy_pairs, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(lines))
    for command in (
        "train translation {0}/it {0}/en --from it --to en --out {0}/model --engine transducer",
        "export-fst {0}/model --out {0}",
    ):
        assert (
            CliRunner().invoke(app, command.format(tmp_path).split(), catch_exceptions=False).exit_code == 0
        )
    words = ["avete", "una", "piscina", "grande", "per", "$NUMBER", "notti", "?"]
    (tmp_path / "sentence").write_text(
        "".join(f"{n} {n + 1} {w}\n" for n, w in enumerate(words)) + f"{len(words)}\n"
    )
    script = """set -e
        fstcompile --isymbols=source.syms --osymbols=target.syms transducer.txt | fstarcsort > model.fst
        fstcompile --acceptor --isymbols=source.syms sentence | fstcompose - model.fst | fstshortestpath |
            fstproject --project_type=output | fstrmepsilon | fsttopsort |
            fstprint --acceptor --isymbols=target.syms
    """
    printed = subprocess.run(["sh", "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    path = [line.split("\t")[2].partition(":")[0] for line in printed.stdout.splitlines()[:-1]]
    assert " ".join(path) == "do you have a big pool for $NUMBER nights ?"
