from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def transcribe(
    files: Annotated[list[Path], typer.Argument(help="WAV, FLAC, MP3 or Ogg.", exists=True, dir_okay=False)],
    language: Annotated[str, typer.Option(help="The language spoken, such as it.")],
    threads: Annotated[int, typer.Option(min=0, max=256, help="0 is one for each core.")] = 0,
    model: Annotated[str | None, typer.Option(help="A Whisper's hub name or folder.")] = None,
) -> None:
    """Print a line of text for each audio file, recognised as a turn on the line would be."""
    import asyncio

    from wozline.config.recognition import DEFAULT_MODEL, RecognitionSettings
    from wozline.server import transcribing

    settings = RecognitionSettings(model=model or DEFAULT_MODEL, threads=threads)
    turns = map(transcribing.read_turn, files)
    asyncio.run(transcribing.transcribe(turns, language.lower(), settings, typer.echo))
