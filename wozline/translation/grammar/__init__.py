"""Synthetic bitext from a stochastic syntax-directed translation scheme (see docs/grammar.md)."""

from pathlib import Path

from wozline import config
from wozline.translation.grammar.generator import Generator, Labelled
from wozline.translation.grammar.reader import load_grammar
from wozline.translation.grammar.scheme import Grammar
from wozline.translation.grammar.training import training_pairs

STARTER_GRAMMAR = Path(config.__file__).parent / "hotel" / "grammar"

__all__ = ["STARTER_GRAMMAR", "Generator", "Grammar", "Labelled", "load_grammar", "training_pairs"]
