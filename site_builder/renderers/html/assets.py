"""The scripts and styles that a site gets, by their paths in the built site."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

from site_builder.errors import LabError

SOURCE = Path(__file__).parents[2] / "browser" / "assets"
FOLDER = "assets/live-lab"

STYLES = tuple(f"{FOLDER}/{name}.css" for name in ("live-lab", "tables", "figures", "text", "maths", "panel"))
SCRIPTS = (f"{FOLDER}/live-lab.js",)


def files() -> dict[str, Path]:
    """What every site gets."""
    found = (path for path in sorted(SOURCE.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {f"{FOLDER}/{path.relative_to(SOURCE).as_posix()}": path for path in found}


def plotly() -> dict[str, Path]:
    """What a page that draws adds to its files."""
    return {f"{FOLDER}/plotly.min.js": _plotly_script()}


@cache
def _plotly_script() -> Path:
    package = find_spec("plotly")  # importing it would cost more than the rest of a build
    if package is None or package.origin is None:
        raise LabError("Figures need Plotly's script. Install it with `pip install plotly`.")
    return Path(package.origin).parent / "package_data" / "plotly.min.js"
