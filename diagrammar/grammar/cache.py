"""Builds Lark's parser for `diag.lark`, and keeps it in the user's cache folder.

A saved parser is a pickle, and a damaged pickle can hang or parse wrongly. So the file starts with
a digest of the rest, and is loaded only if they agree.
"""

from __future__ import annotations

import sys
from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import lark
from platformdirs import user_cache_path

from diagrammar.errors import InputError
from diagrammar.files import write_output
from diagrammar.grammar.builder import SyntaxBuilder


def load_parser() -> lark.Lark:
    here = Path(__file__)
    grammar = here.with_name("diag.lark").read_text(encoding="utf-8")
    # All that a saved parser depends on. This file stands for the options that Lark is given.
    recipe = f"{grammar}{lark.__version__}{sys.version}".encode() + here.read_bytes()
    # Lark's own choice of folder is the temporary one, where other users can write.
    path = user_cache_path("diagrammar") / f"parser-{sha256(recipe).hexdigest()[:16]}.pickle"
    with suppress(OSError):
        digest, _, saved = path.read_bytes().partition(b"\n")
        if digest == _digest(recipe + saved):
            return lark.Lark.load(BytesIO(saved))
    parser = _build(grammar)
    buffer = BytesIO()
    parser.save(buffer)
    saved = buffer.getvalue()
    with suppress(OSError, InputError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_output(path, _digest(recipe + saved) + b"\n" + saved)
    return parser


def _build(grammar: str) -> lark.Lark:
    return lark.Lark(
        grammar, parser="lalr", lexer="basic", keep_all_tokens=True, transformer=SyntaxBuilder()
    )


def _digest(content: bytes) -> bytes:
    return sha256(content).hexdigest().encode()
