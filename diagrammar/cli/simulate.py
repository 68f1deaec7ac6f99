"""`diagrammar simulate`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from diagrammar.errors import InputError


@click.command("simulate")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@click.argument("run")
@click.option("-o", "--output", default="-", metavar="PATH", help="A CSV file; printed by default.")
def command(file: Path, run: str, output: str) -> None:
    """Write a system's behaviour in time, as CSV.

    RUN is a `simulate(…)` or a `behaviour(…)`, or just the arguments of `simulate`.

    \b
        diagrammar simulate examples/circuits.diag "eye, u = 2, steps = 100" -o run.csv
        diagrammar simulate examples/systems.diag "behaviour(fruit, steps = 10)"
    """
    from diagrammar.document.session import ask, declare_file
    from diagrammar.elaboration.scope import Scope
    from diagrammar.files import write_output
    from diagrammar.topics.dynamics.timed import Timed

    scope = Scope()
    declare_file(file, scope)
    whole = run.partition("(")[0].strip() in ("simulate", "behaviour")
    result = ask(
        run if whole or isinstance(scope.get(run), Timed) else f"simulate({run})", scope, "show"
    )
    if not isinstance(result.value, Timed):
        raise InputError(f"there is no run to write: {result.reason or run}")
    if output == "-":
        sys.stdout.buffer.write(result.value.csv().encode())
    else:
        write_output(Path(output), result.value.csv(), scope.files)
