from tests.rig.labelling import GRAMMAR
from tests.rig.learning import small_study
from wozline.understanding.material import Material, check

OWN_GRAMMAR = """languages it
== START intent=request
Ci serve <THING> domani.
== UNDERSTANDING intent=yes
Sì, per <DAY=arrival>.
"""


def study_with(tmp_path, name, text):
    small_study(tmp_path, GRAMMAR)
    (tmp_path / "understanding").mkdir(exist_ok=True)
    (tmp_path / "understanding" / name).write_text(text, "utf-8")
    return Material(tmp_path, "it")


def test_labels_come_from_both_grammars_and_the_table(tmp_path):
    before = study_with(tmp_path, "own.grammar", OWN_GRAMMAR).digest
    material = study_with(tmp_path, "it.tsv", "intent\ttokens\ttags\nthanks\tgrazie Ada\tO B-name\n")
    assert material.labels == (
        ["cancel", "request", "thanks", "other"],
        ["yes"],
        ["arrival", "date", "name", "thing"],
    )
    assert material.digest != before


def test_sentence_that_leaves_a_day_untagged_teaches_no_concepts(tmp_path):
    generated = study_with(tmp_path, "own.grammar", OWN_GRAMMAR).generated()
    with_day = [one for one in generated if "domani" in one.tokens and one.intent == "request"]
    assert {("per" in one.tokens, bool(one.tags)) for one in with_day} == {(True, True), (False, False)}


def test_grammar_without_call_types_is_no_material(tmp_path):
    material = Material(small_study(tmp_path).folder, "it")
    assert (material.is_labelled, material.labels, check(tmp_path, "it")) == (False, ([], [], []), [])


def test_check_names_the_fault_of_each_file(tmp_path):
    study_with(tmp_path, "concepts.toml", "numbres = []")
    study_with(tmp_path, "own.grammar", "languages it\n== START\n<THINGS>")
    first, second = check(tmp_path, "it")
    assert "numbres" in first
    assert "own.grammar:3" in second
