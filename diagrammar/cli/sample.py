"""`diagrammar sample`."""

from __future__ import annotations

from pathlib import Path

import click


@click.command("sample")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.argument("model", required=False)
@click.option("-n", "--runs", type=click.IntRange(min=1), default=1000, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("-o", "--output", default="-", metavar="PATH", help="A CSV file; printed by default.")
def command(file: Path, model: str | None, runs: int, seed: int, output: str) -> None:
    """Draw independent runs of a model, as CSV.

    FILE is a .diag or .bif file. MODEL is any diagram without inputs, and may be left out if the
    file has one model. Runs are conditioned on its observations. One seed gives one result.

    \b
        diagrammar sample examples/garden.bif -n 500 --seed 1 -o runs.csv
        diagrammar sample examples/garden.bif "condition(garden, grass = wet)"
    """
    from diagrammar.document.exports import samples_csv, write_model

    write_model(file, model, output, lambda term: samples_csv(term.wiring, runs, seed))
