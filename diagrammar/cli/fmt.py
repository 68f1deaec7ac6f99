"""`diagrammar fmt`."""

from __future__ import annotations

import sys
from pathlib import Path

import click


@click.command("fmt")
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--write", "-w", is_flag=True, help="Replace each file, instead of printing it.")
@click.option("--check", is_flag=True, help="List the files that would change; exit 1 if any.")
def command(files: tuple[Path, ...], write: bool, check: bool) -> None:
    """Lay out .diag source. Comments, line breaks and meaning are kept."""
    from diagrammar.files import read_source, write_output
    from diagrammar.grammar.formatter import formatted

    sources = [read_source(path) for path in files]
    laid_out = [(path, s.text, formatted(s)) for path, s in zip(files, sources, strict=True)]
    for path, before, after in laid_out:
        if not (write or check):
            click.echo(after, nl=False)
        elif before != after:
            if not check:
                write_output(path, after)
            click.echo(f"{'would change' if check else 'changed'} {path}")
    if check and any(before != after for _, before, after in laid_out):
        sys.exit(1)
