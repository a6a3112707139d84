import pytest

from wozline.translation.text.language import rules
from wozline.translation.text.style import Style


@pytest.mark.parametrize(
    ("language", "tokens", "text"),
    [
        ("en", ", I need a extra bed , , please ,", "I need an extra bed, please."),
        (
            "it",
            "parto il 8 con un po' di ritardo dall' albergo",
            "Parto l'8 con un po' di ritardo dall'albergo.",
        ),
        ("es", "hay vistas de el mar ?", "¿Hay vistas del mar?"),
    ],
)
def test_tokens_become_a_typed_sentence(language, tokens, text):
    style = Style.of(["This is how people type.", "glossary entry"])
    assert style.join([style.write(tokens.split(), rules(language), ".")]) == text
