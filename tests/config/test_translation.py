import pytest

from tests.rig.learning import small_study
from wozline.config.translation import TranslationSettings
from wozline.errors import WozlineError


def test_defaults_serve_the_callers_and_the_wizard_and_send_nothing_away():
    assert TranslationSettings().routes("it", ("en", "es"), "en") == {
        ("it", "en"): ("learned", "whisper"),
        ("it", "es"): ("learned",),
        ("en", "it"): ("learned",),
    }


def test_listed_pair_replaces_only_its_own_default():
    routes = TranslationSettings(pairs={"it-en": ["whisper"]}).routes("it", ("en", "es"), "it")
    assert routes == {("it", "en"): ("whisper",), ("it", "es"): ("learned",)}


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"pairs": {"it-en": ["lerned"]}}, "Did you mean learned"),
        ({"pairs": {"it-es": ["whisper"]}}, "English only"),
        ({"pairs": {"italian": ["learned"]}}, "pairs.italian"),
        ({"engines": {"learned": {"commands": [["cat"]]}}}, "built-in"),
        ({"engines": {"both": {"commands": [["cat"]], "ctranslate2": "opus"}}}, "exactly one"),
        ({"engines": {"chat": {"url": "http://127.0.0.1/v1"}}}, "url and model"),
        ({"engines": {"shell": {"commands": "cat | cat"}}}, "engines.shell.commands"),
        ({"bitext": [{"files": [], "languages": ["it", "en"]}]}, "bitext.0.files"),
    ],
)
def test_fault_is_named(tmp_path, table, message):
    with pytest.raises(WozlineError, match=message):
        small_study(tmp_path, **table)
