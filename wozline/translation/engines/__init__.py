"""Translation engines from outside wozline, and the choice among several engines."""

from pathlib import Path

from wozline.config.translation import EngineSettings
from wozline.translation.engines.command import CommandTranslator
from wozline.translation.engines.endpoint import EndpointTranslator
from wozline.translation.engines.neural import NeuralTranslator
from wozline.translation.engines.outside import OutsideTranslator


def outside_engine(
    name: str, settings: EngineSettings, pair: tuple[str, str], folder: Path
) -> OutsideTranslator:
    """Paths in `settings` are relative to `folder`. Nothing is loaded or reached yet."""
    kind = (
        NeuralTranslator
        if settings.ctranslate2
        else EndpointTranslator
        if settings.url
        else CommandTranslator
    )
    return kind(name, settings, pair, folder)
