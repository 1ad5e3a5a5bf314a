"""Words a task's failure for its author."""

import os
lazy import traceback

from site_builder.engine.reports import Tolerated
from site_builder.engine.worker.channel import Refused
from site_builder.engine.worker.grids import dotted_name
from site_builder.engine.worker.importer import Importer
from site_builder.errors import LabError

LONGEST_MESSAGE = 200


def explain(error: BaseException, label: str, importer: Importer) -> str:
    if isinstance(error, Refused):
        return str(error)
    lines = _traceback(error, importer)
    if error.__cause__ and (cause := _traceback(error.__cause__, importer)):
        lines = [*cause, "which led to:", *lines]
    text = "\n  ".join([f"{label} failed:", *"\n".join(lines).splitlines()])
    return text.replace(os.path.join(importer.root, ""), "")


def as_failure(error: BaseException) -> Tolerated:
    message = str(error).strip().partition("\n")[0][:LONGEST_MESSAGE]
    return Tolerated(type(error).__name__, message, [dotted_name(each) for each in type(error).__mro__[:-1]])


def _traceback(error: BaseException, importer: Importer) -> list[str]:
    """The author's frames only, with the lines that really ran."""
    frames = [
        traceback.FrameSummary(
            module.path, line, frame.f_code.co_name, line=module.text.split("\n")[line - 1]
        )
        for frame, line in traceback.walk_tb(error.__traceback__)
        if (module := importer.by_file.get(frame.f_code.co_filename))
    ]
    last = [str(error)] if isinstance(error, LabError) else traceback.format_exception_only(error)
    return [text.rstrip() for text in (*traceback.StackSummary.from_list(frames).format(), *last)]
