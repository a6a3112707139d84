"""Looking after a station that is in service."""

from enum import StrEnum

import typer

from wozline.cli.station import Folder

app = typer.Typer()


class Role(StrEnum):
    client = "client"
    server = "server"
    console = "console"


@app.command()
def doctor(folder: Folder) -> None:
    """Test line, models, disk and database, and say how to mend each."""
    import textwrap

    from wozline.operations.doctor import examine

    sound = True
    for finding in examine(folder):
        text = textwrap.indent(finding.text, " " * 19).lstrip()
        print(f"{'ok' if finding.sound else 'FAULT':<6}{finding.part:<13}{text}", flush=True)
        sound &= finding.sound
    raise typer.Exit(0 if sound else 1)


@app.command()
def health(folder: Folder, role: Role) -> None:
    """Exit with 0 if the role answers on this machine, for a container's health check."""
    from wozline.config.study import load_study
    from wozline.operations.health import require_alive

    require_alive(load_study(folder), role.value)
    print(f"The {role} answers.")
