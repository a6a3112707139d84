"""Understanding for the server's requests, by whatever model is published at that moment."""

from collections.abc import Sequence
from typing import Self

from wozline.config.study import Study
from wozline.protocol.hypothesis import Meaning, Transcript
from wozline.server.building import Build, Followed, Watch
from wozline.understanding import first_use
from wozline.understanding.material import Material
from wozline.understanding.understander import load


class Understanding:
    """Every method blocks, and may be called from any thread."""

    def __init__(self, study: Study) -> None:
        self._study, self._material = study, Material(study.folder, study.language)
        self._followed = Followed(first_use.task_of(study.language), load)
        self._watch = Watch(self._take_up_model)

    def __enter__(self) -> Self:
        self._watch.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._watch.stop()

    def meaning(self, transcripts: Sequence[Transcript], language: str) -> Meaning | None:
        """None for a language that has no model."""
        understander = self._followed.model
        if understander is None or understander.language != language:
            return None
        return understander.understand(transcripts)

    def _take_up_model(self) -> list[Build]:
        folder = first_use.existing_model(self._material, self._study.data)
        self._followed.follow(folder)
        is_missing = folder is None and self._material.is_labelled
        return [(first_use.__name__, str(self._study.folder), self._study.language)] if is_missing else []
