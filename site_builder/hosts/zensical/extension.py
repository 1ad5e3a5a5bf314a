"""The Markdown extension for Zensical, which runs no plugins. Under other hosts it does nothing."""

import posixpath
from html import escape
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from site_builder.errors import LabError
from site_builder.hosts.zensical.internals import Conversion
from site_builder.hosts.zensical.site import site_of
from site_builder.renderers.html import assets
from site_builder.renderers.html.markup import markup
from site_builder.renderers.html.maths import typeset
from site_builder.templating.references import References
from site_builder.templating.rendered_page import RenderedPage
from site_builder.templating.tokens import TOKEN


class LiveLabExtension(Extension):
    """Takes the plugin's options."""

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self.options = options

    def extendMarkdown(self, md: Markdown) -> None:
        template = _Template(md, self.options)
        md.preprocessors.register(template, "live_lab", 200)  # first, to see the page as it is saved
        md.postprocessors.register(_Finish(md, template), "live_lab", -200)


class _Template(Preprocessor):
    def __init__(self, md: Markdown, options: dict[str, Any]) -> None:
        super().__init__(md)
        self.options = options
        self.found: tuple[RenderedPage, References] | None = None

    def run(self, lines: list[str]) -> list[str]:
        self.found = None
        conversion = Conversion.of(self.md)
        if conversion is None:
            return lines
        try:
            site = site_of(conversion.config, self.options)
            self.found = site.page(conversion.path, "\n".join(lines))
        except LabError as error:
            raise SystemExit(str(error)) from None
        if self.found is None:
            return lines
        rendered, _ = self.found
        if rendered.title is not None:
            conversion.set_title(rendered.title)
        return rendered.markdown.split("\n") if rendered.changed else lines


class _Finish(Postprocessor):
    def __init__(self, md: Markdown, template: _Template) -> None:
        super().__init__(md)
        self.template = template

    def run(self, text: str) -> str:
        """Markdown also passes each heading through here, for the table of contents."""
        if not self.template.found:
            return text
        rendered, references = self.template.found
        if not getattr(self.md, "toc", ""):
            return TOKEN.sub(lambda token: escape(rendered.resolved(token[0], references)), text)
        html = rendered.finish(text, references)
        html = typeset(html) if rendered.page.site.maths else html
        if html == text and not rendered.changed:
            return html
        root = posixpath.relpath(".", posixpath.dirname(rendered.page.path) or ".")  # Zensical makes it a URL
        return html + markup("page-assets.html", root=root, styles=assets.STYLES, scripts=assets.SCRIPTS)
