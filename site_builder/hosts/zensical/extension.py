"""The Markdown extension for Zensical, which runs no plugins. Under other hosts it does nothing."""

from __future__ import annotations

import posixpath
from html import escape
from typing import Any

from markdown import Extension, Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor

from site_builder.errors import LabError
from site_builder.hosts.zensical.site import ZensicalSite, site_of
from site_builder.renderers.html import assets
from site_builder.renderers.html.markup import markup
from site_builder.renderers.html.maths import typeset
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
        self.found: tuple[ZensicalSite, RenderedPage] | None = None

    def run(self, lines: list[str]) -> list[str]:
        self.found = None
        if "rendering_context" not in self.md.preprocessors:
            return lines
        context: Any = self.md.preprocessors["rendering_context"]
        try:
            site = site_of(context.config, self.options)
            rendered = site.page(context.page.path, "\n".join(lines))
        except LabError as error:
            raise SystemExit(str(error)) from None
        if rendered is None:
            return lines
        self.found = site, rendered
        if rendered.title is not None:
            context.page.meta["title"] = context.page.rendered_metadata_title = rendered.title
        return rendered.markdown.split("\n") if rendered.changed else lines


class _Finish(Postprocessor):
    def __init__(self, md: Markdown, template: _Template) -> None:
        super().__init__(md)
        self.template = template

    def run(self, text: str) -> str:
        """Markdown also passes each heading through here, for the table of contents."""
        if not self.template.found:
            return text
        site, rendered = self.template.found
        if not getattr(self.md, "toc", ""):
            return TOKEN.sub(lambda token: escape(rendered.plain(token[0])), text)
        html = rendered.finish(text, site.references)
        html = typeset(html) if site.project.options.maths else html
        if html == text and not rendered.changed:
            return html
        root = posixpath.relpath(".", posixpath.dirname(rendered.page.path) or ".")  # Zensical makes it a URL
        return html + markup("page-assets.html", root=root, styles=assets.STYLES, scripts=assets.SCRIPTS)
