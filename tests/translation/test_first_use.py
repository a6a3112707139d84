import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.rig.learning import GRAMMAR, small_study
from wozline.translation import first_use, learned
from wozline.translation.material import Material, check

IT_EN = ("it", "en")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_two_studies_with_one_grammar_build_it_once_even_after_an_interruption(tmp_path, caplog):
    materials = [Material(small_study(tmp_path / name)) for name in ("one", "two")]
    half = first_use.cached_model(materials[0].grammar, IT_EN).folder.with_name(".it-en") / "model"
    half.mkdir(parents=True)
    (half / "left-over").touch()
    assert first_use.existing_model(materials[0], IT_EN) is None
    with caplog.at_level("INFO", "wozline.translation"), ThreadPoolExecutor() as threads:
        (folder,) = set(threads.map(first_use.model_in_use, materials, [IT_EN] * 2))
    assert learned.load(folder).translate_text("Avete un taxi?") == "Do you have a taxi?"
    assert caplog.text.count("100 %") == 1
    edited = Material(small_study(tmp_path / "one", GRAMMAR + "un caffè | a coffee\n"))
    assert first_use.existing_model(edited, IT_EN) is None


def test_model_of_bitext_alone_stays_in_the_study(tmp_path, cache):
    (tmp_path / "pairs.tsv").write_text("Good morning.\tBuongiorno.\nThank you.\tGrazie.\n")
    study = small_study(tmp_path, None, bitext=[{"files": ["pairs.tsv"], "languages": ["en", "it"]}])
    folder = first_use.model_in_use(Material(study), IT_EN)
    assert learned.load(folder).translate_text("Grazie.") == "Thank you."
    assert folder.is_relative_to(study.data)
    assert not cache.exists()


def test_study_with_nothing_to_learn_from_has_no_model_and_no_fault(tmp_path):
    study = small_study(tmp_path, None)
    assert first_use.model_in_use(Material(study), IT_EN) is None
    assert check(study) == []


def test_check_names_every_fault(tmp_path):
    study = small_study(
        tmp_path,
        GRAMMAR + "too | many | columns\n",
        pairs={"it-en": ["learned", "gone"]},
        engines={"gone": {"commands": [["./gone"]]}},
        bitext=[
            {"files": ["absent.tmx"], "languages": ["it", "en"]},
            {"files": ["german.tsv"], "languages": ["it", "de"]},
        ],
    )
    faults = check(study)
    for fault, named in zip(faults, ("./gone", "small.grammar:11", "absent.tmx", "german.tsv"), strict=True):
        assert named in fault


def test_held_out_bitext_stays_held_out_as_the_file_grows(tmp_path):
    def split(count):
        lines = (f"una frase numero {n}\ta sentence number {n}\n" for n in range(count))
        (tmp_path / "pairs.tsv").write_text("".join(lines))
        study = small_study(tmp_path, bitext=[{"files": ["pairs.tsv"], "languages": ["it", "en"]}])
        return Material(study).bitext(IT_EN)[0]

    short, longer, longest = split(200), split(600), split(1200)
    assert short.held_out == []
    assert set() < set(longer.held_out) < set(longest.held_out)
    assert set(longer.train).isdisjoint(longest.held_out)


def test_cache_drops_the_models_that_are_longest_unused(tmp_path):
    material = Material(small_study(tmp_path))
    cache = first_use.cached_model(material.grammar, IT_EN).folder.parent
    for age in range(4):
        (cache / f"it-en-{age}").mkdir(parents=True)
        os.utime(cache / f"it-en-{age}", (9 - age, 9 - age))
    built = first_use.model_in_use(material, IT_EN)
    assert set(cache.glob("it-en-*")) == {built, cache / "it-en-0", cache / "it-en-1"}
