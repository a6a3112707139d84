"""Making a release: checked, written in several formats, and frozen."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

from sqlalchemy import select

from wozline.corpus.checks import Finding, check_selection
from wozline.corpus.exports.exporting import Progress, publish
from wozline.corpus.exports.formats import format_named
from wozline.corpus.exports.selection import Selection
from wozline.corpus.tables.releases import Release
from wozline.errors import WozlineError


def freeze(
    selection: Selection,
    name: str,
    formats: Sequence[str] = (),
    out: Path | None = None,
    *,
    author: str,
    force: bool = False,
    on_finding: Callable[[Finding], None] = lambda _: None,
    progress: Progress | None = None,
) -> Release:
    """With `force`, the faults that the automatic checks find do not stop it."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,63}", name):
        raise WozlineError(f'"{name}" cannot name a release. Use up to 64 letters, digits, dots and dashes.')
    if selection.session.scalar(select(Release).filter_by(name=name)):
        raise WozlineError(
            f'There is a release "{name}" already, and a release never changes. Choose a new name.'
        )
    for format in formats:
        format_named(format)
    faults = 0
    for finding in check_selection(selection):
        on_finding(finding)
        faults += finding.blocking
    if faults and not force:
        raise WozlineError(f"Nothing was released. Mend the faults ({faults}), or release them with --force.")
    folders = {format: format for format in formats or _usual_formats(selection)}
    out = out or selection.study.data / "releases" / name
    return publish(selection, folders, out, name=name, author=author, progress=progress)


def _usual_formats(selection: Selection) -> list[str]:
    """The EuTrans and LC-STAR forms, as far as there is anything to put in them."""
    spoken = any(dialog.speech for dialog in selection.dialogs())
    translated = any(turn.translations for dialog in selection.dialogs() for turn in dialog.utterances)
    return ["eutrans"] * spoken + ["lcstar"] * translated or ["lm-text"]
