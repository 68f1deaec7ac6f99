"""The Markdown that notes are written in: CommonMark, tables, `$…$`, `:::` and `{{ … }}`."""

from __future__ import annotations

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.front_matter import front_matter_plugin


@cache
def markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable("table")
    parser.use(front_matter_plugin)
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
    )
    # Any name opens a container, so that a slip in "solution" is an error and not a leak.
    parser.use(container_plugin, "aside", validate=lambda info, *_: bool(info.strip()))
    parser.inline.ruler.before("escape", "backslash_bracket", _backslash_bracket)
    parser.inline.ruler.before("escape", "quoted_value", _quoted_value)
    return parser


def _backslash_bracket(state: StateInline, silent: bool) -> bool:
    r"""Keep the backslash of `a\(b/c)`, which Markdown would read as an escape."""
    if not state.src.startswith("\\(", state.pos):
        return False
    if not silent:
        state.pending += "\\("
    state.pos += 2
    return True


def _quoted_value(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("{{", state.pos):
        return False
    end = state.src.find("}}", state.pos, state.posMax)
    if end < 0:
        return False
    if not silent:
        state.push("quoted_value", "", 0).content = state.src[state.pos + 2 : end]
    state.pos = end + 2
    return True
