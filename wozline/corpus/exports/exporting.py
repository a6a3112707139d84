"""Writing a selection out, in one format or several, with its data card."""

import json
from collections.abc import Callable, Mapping
from itertools import count
from pathlib import Path

from wozline.corpus.exports.formats import format_named
from wozline.corpus.exports.selection import Selection
from wozline.corpus.exports.staging import staged
from wozline.corpus.releases.card import data_card
from wozline.corpus.releases.checksums import seal
from wozline.corpus.releases.register import register
from wozline.corpus.releases.statistics import Statistics
from wozline.corpus.tables.releases import Release
from wozline.errors import WozlineError

Progress = Callable[[int, int], None]


def export(
    selection: Selection, format: str, out: Path, *, author: str, progress: Progress | None = None
) -> Release:
    return publish(selection, {format: "."}, out, name=None, author=author, progress=progress)


def publish(
    selection: Selection,
    folders: Mapping[str, str],
    out: Path,
    *,
    name: str | None,
    author: str,
    progress: Progress | None,
) -> Release:
    """Write each format into its folder under `out`. With a name, the result is frozen."""
    formats = {format: format_named(format) for format in folders}
    if progress:
        done, total = count(1), selection.call_count * (1 + len(formats))
        selection.on_call = lambda: progress(next(done), total)
    with staged(out := out.resolve()) as draft:
        statistics = Statistics(selection.dialogs())
        if not statistics.calls:
            raise WozlineError(f"There is nothing to export. {selection.why_empty()}")
        for format, (write, needs, _) in formats.items():
            (folder := draft / folders[format]).mkdir(exist_ok=True)
            write(selection, folder)
            if not any(folder.iterdir()):
                checked = needs in ("a translation", "labels") and not selection.include_unreviewed
                hint = " that a person checked since the transcript last changed" * checked
                raise WozlineError(f"There is nothing to export as {format}: no turn has {needs}{hint}.")
        figures = statistics.figures()
        (draft / "README.md").write_text(data_card(selection, name, folders, figures), "utf-8")
        release = Release(name=name, path=str(out), author=author, statistics=figures)
        if name:
            (draft / "statistics.json").write_text(json.dumps(figures, indent=2, ensure_ascii=False), "utf-8")
            release.digest = seal(draft)
        with selection.corpus.writing() as session:
            register(session, release, statistics.calls)
            draft.rename(out)
    return release
