"""Refuses the notebooks whose saved outputs Zensical would publish. It draws them without asking us."""

from collections.abc import Mapping
from typing import Any

from site_builder.errors import LabError
from site_builder.hosts.docs_folder import listing
from site_builder.hosts.notebooks.reading import Notebook
from site_builder.hosts.project import Project
from site_builder.hosts.zensical import internals

REFUSAL = (
    "Zensical would publish old outputs of this notebook, which may be stale. Give mkdocs-jupyter the options"
    " `execute: true`, `cache: false` and `allow_errors: false`, so that each build runs it. To publish it"
    " as it is saved, name it under `execute_ignore`."
)


def stale_notebooks(project: Project, config: Mapping[str, Any]) -> list[str]:
    """An error for each notebook that Live Lab would run under MkDocs, and that Zensical does not."""
    options = internals.notebook_options(config)
    if options is None or (options["execute"] and not options["cache"]):
        return []
    errors = []
    for path in sorted(filter(project.options.selects, listing(project.docs_dir))):
        file = project.docs_dir / path
        if internals.draws_as_notebook(file, options):
            notebook = Notebook(path, file, file.read_bytes(), download="", options=options)
            try:
                if notebook.is_run(notebook.parse()):
                    raise LabError(REFUSAL)
            except LabError as error:
                errors.append(f"{path}: {error}")
    return errors
