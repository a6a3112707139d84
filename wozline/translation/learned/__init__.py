"""Translation learned from sentence pairs: one trainer and one decoder, with two engines."""

from wozline.translation.learned.corpus import Corpus
from wozline.translation.learned.model import FORMAT
from wozline.translation.learned.training import train
from wozline.translation.learned.translator import LearnedTranslator, load

__all__ = ["FORMAT", "Corpus", "LearnedTranslator", "load", "train"]
