"""Text before and after translation: tokens, disfluencies, categories, and each language's rules."""

from wozline.translation.text.categories import Sentence, Slot, analyse, render
from wozline.translation.text.language import check_language

__all__ = ["Sentence", "Slot", "analyse", "check_language", "render"]
