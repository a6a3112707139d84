import pytest

from wozline.config.study import load_study
from wozline.errors import WozlineError
from wozline.operations.checking import find_faults
from wozline.operations.starters import write_starter
from wozline.study import sheets
from wozline.study.tasks import load_task_model
from wozline.translation.grammar import Generator, load_grammar


@pytest.mark.parametrize("template", ["hotel", "trains"])
def test_a_starter_has_no_faults_and_its_grammar_knows_its_tasks(tmp_path, template):
    write_starter(tmp_path, template)
    study = load_study(tmp_path)
    assert find_faults(tmp_path) + sheets.check(study) == []
    generator = Generator(load_grammar(tmp_path / "grammar"), study.language, study.translate_to[0])
    assert set(load_task_model(tmp_path).tasks) <= {generator.labelled().intent for _ in range(200)}


def test_an_unknown_template_writes_nothing(tmp_path):
    with pytest.raises(WozlineError, match="Did you mean trains"):
        write_starter(tmp_path / "study", "train")
    assert not (tmp_path / "study").exists()
