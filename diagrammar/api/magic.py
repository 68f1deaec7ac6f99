"""Registers `%%diag [NAME]` with IPython. NAME, if given, becomes the cell's `Document`."""

from __future__ import annotations

from typing import Any

from diagrammar.api.document import Document
from diagrammar.editors.notebook import Cells


def load_ipython_extension(shell: Any) -> None:
    cells = Cells()
    running: dict[str, str | None] = {"id": None}

    def diag(line: str, cell: str) -> Document | None:
        """Check the cell as `.diag` source. `%%diag NAME` also keeps its Document as NAME."""
        document = Document(*cells.run(cell, running["id"]), strict=False)
        if line.strip():
            shell.user_ns[line.strip()] = document
        return document if document.results or document.errors else None

    shell.events.register("pre_run_cell", lambda info: running.update(id=info.cell_id))
    shell.register_magic_function(diag, "cell")
