"""The Pygments lexer, found through its entry point as `diag`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Number, String, Text

from diagrammar.grammar.highlighting import highlighted

_TOKENS = {"keyword": Keyword, "comment": Comment.Single, "string": String, "number": Number}


class DiagLexer(Lexer):
    name = "diagrammar"
    aliases = ("diag", "diagrammar")
    filenames = ("*.diag",)

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        start = 0
        for role, piece in highlighted(text):
            if piece:
                yield start, _TOKENS.get(role, Text), piece
                start += len(piece)
