"""Shows what widgets last held, with no script. Drawing them needs RequireJS and code from a CDN."""

from collections.abc import Iterator
from html import escape

from site_builder.hosts.notebooks.reading import Json, code_cells

STATE = "application/vnd.jupyter.widget-state+json"
VIEW = "application/vnd.jupyter.widget-view+json"
TEXTS = ("HTMLModel", "LabelModel")
BARS = ("FloatProgressModel", "IntProgressModel")  # tqdm says the same in words beside its bar


def make_static(document: Json) -> None:
    """Replaces each widget among the outputs, and takes the widgets' state out of the document."""
    models = document["metadata"].pop("widgets", {}).get(STATE, {}).get("state", {})
    for cell in code_cells(document):
        cell["outputs"] = [shown for output in cell.get("outputs", ()) for shown in _static(output, models)]


def _static(output: Json, models: Json) -> Iterator[Json]:
    """A control keeps the text that Jupyter gives it. Labels and Output widgets show their last state."""
    parts = list(_parts(output.get("data", {}).get(VIEW, {}).get("model_id", ""), models))
    if not parts or any(part["model_name"] not in (*TEXTS, *BARS, "OutputModel") for part in parts):
        yield output
    if texts := [_as_html(part) for part in parts if part["model_name"] in TEXTS]:
        yield {"output_type": "display_data", "data": {"text/html": " ".join(texts)}, "metadata": {}}
    for part in parts:
        if part["model_name"] == "OutputModel":
            yield from part["state"].get("outputs", ())


def _as_html(model: Json) -> str:
    value = str(model["state"].get("value", ""))
    return value if model["model_name"] == "HTMLModel" else escape(value)


def _parts(model_id: str, models: Json) -> Iterator[Json]:
    """The widget itself or, if it is a box, all the widgets in it."""
    model = models.get(model_id)
    if model and "children" in model["state"]:
        for child in model["state"]["children"]:
            yield from _parts(child.removeprefix("IPY_MODEL_"), models)
    elif model:
        yield model
