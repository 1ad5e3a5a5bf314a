"""A notebook as saved, and the same notebook with fresh outputs."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

lazy import jupytext

from site_builder.errors import LabError

Json = dict[str, Any]


@dataclass(frozen=True)
class Notebook:
    path: str  # in the docs folder
    file: Path
    content: bytes
    download: str  # the path of its copy in the built site
    options: Json  # mkdocs-jupyter's

    def parse(self) -> Json:
        """In version 4 of Jupyter's format, with each cell's source as one string."""
        try:
            text = self.content.decode("utf-8-sig")
            document: Json = (
                json.loads(text) if self.file.suffix == ".ipynb" else _from_script(text, self.file)
            )
            if document["nbformat"] != 4:
                raise ValueError("only version 4 of the format is read; save it again in Jupyter")
            document["metadata"] = dict(document.get("metadata", {}))
            for cell in document["cells"]:
                cell["source"] = "".join(cell["source"]).replace("\r\n", "\n")
                cell["cell_type"], cell["metadata"] = str(cell["cell_type"]), dict(cell.get("metadata", {}))
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            reason = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise LabError(f"This is not a valid notebook in UTF-8: {reason}.") from None
        return document

    def is_run(self, document: Json) -> bool:
        """Whether it is run. If not, the page shows the outputs that it was saved with."""
        if any(map(self.file.match, self.options.get("execute_ignore", ()))):
            return False
        kernel = document["metadata"].get("kernelspec") or {}
        # To mkdocs-jupyter any script is a notebook. We run one only if it, or the options, say so.
        is_notebook = bool(kernel or self.file.suffix == ".ipynb" or self.options.get("execute"))
        return is_notebook and str(kernel.get("language", "python")).lower() == "python"


def code_cells(document: Json) -> Iterator[Json]:
    return (cell for cell in document["cells"] if cell["cell_type"] == "code")


def code_to_run(cell: Json) -> str:
    """Jupyter gives these two tags a meaning. The engine sees only code, so the second goes as a comment."""
    tags = cell["metadata"].get("tags") or ()
    if "skip-execution" in tags:
        return ""
    return f"{cell['source']}\n# raises-exception" if "raises-exception" in tags else str(cell["source"])


def _from_script(text: str, file: Path) -> Json:
    document: Json = json.loads(json.dumps(jupytext.reads(text, fmt=file.suffix)))
    for number, cell in enumerate(document["cells"]):
        cell["id"] = str(number)  # jupytext draws them at random
    return document
