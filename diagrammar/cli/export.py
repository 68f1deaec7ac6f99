"""`diagrammar export`."""

from __future__ import annotations

from pathlib import Path

import click

from diagrammar.errors import InputError


@click.command("export")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.argument("model", required=False)
@click.option("-o", "--output", default="-", metavar="PATH", help="A BIF file; printed by default.")
def command(file: Path, model: str | None, output: str) -> None:
    """Write a finite model as a Bayesian network in BIF.

    MODEL is any diagram without inputs, parameters or observations, and may be left out if the
    file has one model. Entries are decimals of at most 17 digits. A name that other tools cannot
    read is changed, with a warning.

    \b
        diagrammar export examples/channels.diag "subs(line, a = 0.1, b = 0.2, p = 0.5)" -o line.bif
    """
    from diagrammar.cli.report import print_warning
    from diagrammar.document.exports import write_model
    from diagrammar.formats.bif_writer import bif_text

    if output != "-" and Path(output).suffix.lower() != ".bif":
        raise InputError(f"cannot export to {output}", hint="its name must end in .bif")
    changes: list[str] = []
    write_model(file, model, output, lambda term: bif_text(term.wiring, str(term), changes.append))
    for change in changes:
        print_warning(change)
