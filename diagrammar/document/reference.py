"""The catalogue, as help and as the manual's reference page."""

from __future__ import annotations

from diagrammar.document import language
from diagrammar.elaboration import catalogue
from diagrammar.errors import InputError, did_you_mean


def _entries(topic: catalogue.Topic) -> list[catalogue.Keyword | catalogue.Builtin]:
    return [*topic.keywords, *topic.builtins]


def entries() -> list[catalogue.Keyword | catalogue.Builtin]:
    return [entry for topic in catalogue.topics() for entry in _entries(topic)]


def text(name: str | None) -> str:
    chosen = [entry for entry in entries() if name in (None, entry.name)]
    if name is not None and not chosen:
        hint = did_you_mean(name, [entry.name for entry in entries()])
        raise InputError(f"there is no declaration or built-in `{name}`", hint=hint)
    return "".join(f"{entry.signature}\n    {entry.doc}\n" for entry in chosen)


def markdown() -> str:
    lines = ["# Reference", "", "`diagrammar reference --markdown` writes this page."]
    for name, topic in zip(language.TOPICS, catalogue.topics(), strict=False):
        rows = [(entry.signature, entry.doc) for entry in _entries(topic)]
        rows += [(f'import "FILE{entry.suffix}"', entry.doc) for entry in topic.importers]
        if not rows:
            continue
        lines += ["", f"## {name.capitalize()}", "", "| written | meaning |", "| --- | --- |"]
        for signature, doc in rows:
            cells = (cell.replace("|", r"\|") for cell in (f"`{signature}`", doc))
            lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"
