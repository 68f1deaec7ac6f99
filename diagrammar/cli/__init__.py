"""The `diagrammar` command. Each subcommand is a module, imported only when it is used.

`--help` imports them all, so each loads the language only inside its function.
"""

from __future__ import annotations

import atexit
import gc
import io
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, TextIO

import click

from diagrammar.errors import InputError

COMMANDS = (
    "check", "prove", "render", "build", "watch", "exercises", "mark", "sample", "simulate",
    "export", "measure", "fmt", "lsp", "reference",
)  # fmt: skip


def _flush(stream: TextIO | None) -> None:
    """A stream that fails is closed, or Python would try it again as it exits."""
    if stream is not None and not stream.closed:
        try:
            stream.flush()
        except OSError:
            stream.close()
            raise


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"diagrammar.cli.{cmd_name}").command
        return command

    def main(self, *args: Any, **options: Any) -> Any:
        """A fault of the system, such as a full device, is an error like any other."""
        try:
            try:
                return super().main(*args, **options)
            finally:
                _flush(sys.stdout)
        except BrokenPipeError:
            sys.exit(1)  # The reader has had enough, as `head` does.
        except OSError as error:
            from diagrammar.cli.report import BAD_INPUT, print_error

            task = f"use {error.filename}" if error.filename else "write the output"
            with suppress(OSError):
                print_error(InputError(f"cannot {task}: {str(error.strerror or error).lower()}"))
            with suppress(OSError):
                _flush(sys.stderr)
            sys.exit(BAD_INPUT)

    def invoke(self, ctx: click.Context) -> object:
        # Output is UTF-8 like the input, whatever a pipe's locale says.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # Syntax and wirings are many small objects with no cycles, not worth scanning often.
        gc.set_threshold(50_000, 20, 20)
        atexit.register(gc.freeze)  # Nor at exit, which is a tenth of a small command's time.
        try:
            return super().invoke(ctx)
        except InputError as error:
            from diagrammar.cli.report import BAD_INPUT, print_error

            print_error(error)
            ctx.exit(BAD_INPUT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="diagrammar")
def main() -> None:
    """Check and draw string diagrams, Markov kernels and Lambek grammars."""
