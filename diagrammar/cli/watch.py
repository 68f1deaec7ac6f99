"""`diagrammar watch`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import click


@click.command("watch")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any free one.")
@click.option("--slides", is_flag=True, help="One slide for each heading.")
@click.option(
    "--instructor/--student", help="With solutions and answers, or without (the default)."
)
@click.option("--open", "launch", is_flag=True, help="Open the page in a browser.")
def command(file: Path, port: int, slides: bool, instructor: bool, launch: bool) -> None:
    """Serve a Markdown or .diag file as a page that updates on each save. Stop with Ctrl-C."""
    from diagrammar.cli.report import Report
    from diagrammar.editors.preview import Preview

    with Preview(file, port, instructor, slides) as preview, suppress(KeyboardInterrupt):
        click.echo(f"Watching {file} at {preview.address}")
        if launch:
            click.launch(preview.address)
        for notes in preview.follow():
            report = Report(as_json=False, explain=False, quiet=True)
            for outcome in notes.outcomes or notes.faults:
                report.add(outcome, str(file))
            click.echo(report.summary())
