"""The `diagrammar` command. Each subcommand is a module, imported only when it is used."""

from __future__ import annotations

import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from diagrammar.errors import InputError

COMMANDS = (
    "check", "prove", "render", "build", "watch", "exercises", "mark", "sample", "simulate",
    "export", "measure", "fmt", "lsp", "reference",
)  # fmt: skip
BAD_INPUT = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"diagrammar.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        # Output is UTF-8 like the input, whatever a pipe's locale says.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # Syntax and wirings are many small objects with no cycles, not worth scanning often.
        gc.set_threshold(50_000, 20, 20)
        try:
            return super().invoke(ctx)
        except InputError as error:
            from diagrammar.cli.report import print_error

            print_error(error)
            ctx.exit(BAD_INPUT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="diagrammar")
def main() -> None:
    """Check and draw string diagrams, Markov kernels and Lambek grammars."""
