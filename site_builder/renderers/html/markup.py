"""HTML from the files in templates/, with every value escaped."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def markup(template_name: str, /, **values: object) -> str:
    """`template_name` is a file's name, such as "text/claim.html". Mark finished HTML with `| safe` there."""
    return _environment().get_template(template_name).render(values).strip()


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
