"""`diagrammar lsp`."""

from __future__ import annotations

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def command() -> None:
    """Run the language server on standard input and output, for an editor."""
    from diagrammar.editors.server import server

    server.start_io()
