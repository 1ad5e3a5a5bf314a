"""Keeps the theme's compiled templates between builds. Compiling them is a third of a small site's build."""

from pathlib import Path

import jinja2
from jinja2.bccache import Bucket, BytecodeCache

from site_builder.sources.memo import Memo


class CompiledTheme(BytecodeCache):
    """Leaves out the author's own templates: Jinja may call a hook's filter as it compiles one."""

    def __init__(self, memo: Memo, custom_dir: str | None) -> None:
        self._memo, self._custom_dir = memo, custom_dir

    def get_bucket(
        self, environment: jinja2.Environment, name: str, filename: str | None, source: str
    ) -> Bucket:
        bucket = Bucket(environment, name, "")
        if filename and not (self._custom_dir and Path(filename).is_relative_to(self._custom_dir)):
            inputs = [source, filename, _settings(environment)]
            # Its name stands in for its file, since the store holds no absolute path.
            bucket.code = self._memo.get(
                f"theme {name}", inputs, lambda: environment.compile(source, name, name)
            )
        return bucket

    def set_bucket(self, bucket: Bucket) -> None:
        """The memo has kept what is to be kept."""


def _settings(environment: jinja2.Environment) -> list[object]:
    """All else that compiled code depends on. Plugins may change any of it."""
    options = {name: value for name, value in vars(environment).items() if isinstance(value, str | bool)}
    functions = environment.filters | environment.tests
    arguments = {name: str(getattr(function, "jinja_pass_arg", "")) for name, function in functions.items()}
    return [jinja2.__version__, options, sorted(environment.extensions), arguments]
