"""`diagrammar measure`."""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any

import click

_PATH = click.Path(path_type=Path, readable=False)


@click.command("measure")
@click.argument("model")
@click.argument("contexts", type=_PATH, required=False)
@click.option("-o", "--output", type=_PATH, help="Write an HTML report, and a .diag beside it.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--batch-size", type=int, help="The most contexts to run at once.")
@click.option("--renyi", default=0.5, show_default=True, help="The order of Rényi's divergence.")
@click.option(
    "--seed", default=0, show_default=True, help="For sampled tokens, folds and shuffles."
)
@click.option("--device", help="Such as cpu or cuda:1. By default, a GPU if there is one.")
def command(
    model: str, contexts: Path | None, output: Path | None, as_json: bool, **options: Any
) -> None:
    """Measure the information in one step of a language model.

    MODEL is a causal model of transformers, by name or folder, or your own activations as .npy or
    .npz. CONTEXTS is a CSV file with the columns context, property and, optionally, group.

    \b
        diagrammar measure distilbert/distilgpt2 examples/agreement.csv -o report.html
    """
    from diagrammar.cli.report import Report
    from diagrammar.errors import InputError
    from diagrammar.teaching.measurement.report import claims_path
    from diagrammar.teaching.measurement.run import measure

    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        claims = output and claims_path(output)
        measured = measure(model, contexts, **options)
        if output:
            measured.save(output, [Path(model), *([contexts] if contexts else [])])
            click.echo(f"wrote {output} and {claims}", err=True)
    except InputError as error:
        if not as_json:
            raise
        report = Report(as_json, explain=False)
        report.add(error, str(contexts or model))
        report.print_json()
        sys.exit(report.exit_status)
    click.echo(json.dumps(measured.to_json(), allow_nan=False) if as_json else measured)
