"""`diagrammar reference`."""

from __future__ import annotations

import click


@click.command("reference")
@click.argument("name", required=False)
@click.option("--markdown", is_flag=True, help="Print the manual's page.")
def command(name: str | None, markdown: bool) -> None:
    """List the declarations and built-ins, or describe one."""
    from diagrammar.document import reference

    click.echo(reference.markdown() if markdown else reference.text(name), nl=False)
