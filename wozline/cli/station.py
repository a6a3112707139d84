"""Setting a study up, and running its roles."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wozline.errors import WozlineError

if TYPE_CHECKING:
    from wozline.config.study import Study
    from wozline.operations.roles import Role

app = typer.Typer()


class Mode(StrEnum):
    auto = "auto"
    assisted = "assisted"
    schedule = "schedule"


def _port_option(whose: str) -> object:
    return typer.Option(min=1, max=65535, metavar="N", help=f"The port of {whose}, instead of the study's.")


Folder = Annotated[Path, typer.Argument(metavar="DIR", help="The study's folder.")]
ModeOption = Annotated[Mode | None, typer.Option(help="Who handles calls, instead of the study's choice.")]
SipPort = Annotated[int | None, _port_option("the SIP line")]
WebPort = Annotated[int | None, _port_option("the console")]
ServerPort = Annotated[int | None, _port_option("the recognition server")]
PhonePort = Annotated[int | None, _port_option("the browser phone")]


def _load(
    folder: Path,
    mode: Mode | None,
    sip: int | None,
    console: int | None,
    server: int | None,
    phone: int | None,
) -> "Study":
    from wozline.config.address import free_port
    from wozline.config.study import load_study

    study = load_study(folder)
    # Another SIP port means that another station may be running, which would have the usual phone port too.
    if sip and not phone and "port" not in study.phone.model_fields_set:
        phone = free_port()
    return study.overridden(mode, sip=sip, console=console, server=server, phone=phone)


@app.command()
def init(
    folder: Folder,
    template: Annotated[
        str, typer.Option(metavar="NAME", help="hotel, in Italian, or trains, in English.")
    ] = "hotel",
) -> None:
    """Write a starter study."""
    from wozline.operations.starters import write_starter

    write_starter(folder, template)
    print(f"Wrote the {template} study. Start it with: wozline serve {folder}")


@app.command()
def check(folder: Folder) -> None:
    """Name every fault in a study, with its file and place."""
    from wozline.operations.checking import find_faults

    if faults := find_faults(folder):
        raise WozlineError("\n".join(faults))
    print(f"{folder} has no faults.")


@app.command()
def serve(
    folder: Folder,
    mode: ModeOption = None,
    sip_port: SipPort = None,
    web_port: WebPort = None,
    server_port: ServerPort = None,
    phone_port: PhonePort = None,
    sample_call: Annotated[
        bool, typer.Option("--sample-call", help="Once ready, place a synthetic call.")
    ] = False,
) -> None:
    """Run the whole station: client, server and console."""
    import asyncio

    from wozline.cli.welcome import welcome
    from wozline.operations.supervision import supervise

    study = _load(folder, mode, sip_port, web_port, server_port, phone_port)
    arguments = [str(study.folder), f"--mode={study.mode}", f"--sip-port={study.sip.port}"]
    arguments += [f"--web-port={study.console.port}", f"--server-port={study.server.port}"]
    arguments += [f"--phone-port={study.phone.port}"]
    if not asyncio.run(supervise(arguments, lambda news: welcome(study, news["console"], sample_call))):
        raise typer.Exit(1)


def _add_role(role: "Role", purpose: str) -> None:
    @app.command(role, help=purpose)
    def run(
        folder: Folder,
        mode: ModeOption = None,
        sip_port: SipPort = None,
        web_port: WebPort = None,
        server_port: ServerPort = None,
        phone_port: PhonePort = None,
        supervised: Annotated[bool, typer.Option(hidden=True)] = False,
        first: Annotated[bool, typer.Option(hidden=True)] = False,
    ) -> None:
        from wozline.operations.roles import run_role

        study = _load(folder, mode, sip_port, web_port, server_port, phone_port)

        def ready() -> None:
            print(
                f"ready {_first_link(study)}" if first and role == "console" else f"ready: {role}", flush=True
            )

        run_role(role, study, ready, supervised)


def _first_link(study: "Study") -> str:
    """The console makes it for `serve`, which then need not load the database's code."""
    from wozline.corpus.accounts import first_sign_in_link
    from wozline.corpus.store import Corpus

    return first_sign_in_link(Corpus(study)) or ""


_add_role("client", "Run the telephone client alone.")
_add_role("server", "Run the recognition and translation server alone.")
_add_role("console", "Run the wizards' console alone.")
