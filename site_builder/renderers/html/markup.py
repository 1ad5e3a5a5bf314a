"""HTML from the files in templates/, with every value escaped."""

from functools import cache
from pathlib import Path

import jinja2
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from site_builder.sources.memo import Memo

TEMPLATES = Path(__file__).with_name("templates")


def markup(template_name: str, /, **values: object) -> str:
    """`template_name` is a file's name, such as "table.html". Mark finished HTML with `| safe` there."""
    return _environment().get_template(template_name).render(values).strip()


def kept_markup(memo: Memo, template_name: str, /, **values: object) -> str:
    """As `markup`, for a long template. The memo keeps its compiled code between builds."""
    loaded = _kept_templates()
    if template_name not in loaded:
        environment, source = _environment(), (TEMPLATES / template_name).read_text("utf-8")
        inputs = [source, jinja2.__version__]
        code = memo.get(
            f"template {template_name}", inputs, lambda: environment.compile(source, template_name)
        )
        loaded[template_name] = Template.from_code(environment, code, environment.globals)
    return loaded[template_name].render(values).strip()


@cache
def _kept_templates() -> dict[str, Template]:
    return {}


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
