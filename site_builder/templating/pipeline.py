"""Renders a page: from the file as saved to Markdown that any host can convert."""

from typing import Any

from site_builder.data.provider import Provider
from site_builder.templating import formulas, placement
from site_builder.templating.document import MAY_HOLD_TAGS, Document
from site_builder.templating.functions.namespace import NAMES, namespace
from site_builder.templating.language.evaluation import Evaluation
from site_builder.templating.language.includes import Includes
from site_builder.templating.language.loader import Loader
from site_builder.templating.language.unknown import Unknown
from site_builder.templating.page import Page, Site
from site_builder.templating.printer import Printer
from site_builder.templating.rendered_page import RenderedPage


class Pipeline:
    """Keeps compiled templates, so keep it from one build to the next."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self._loader = Loader()

    def render(self, path: str, text: str, provider: Provider) -> RenderedPage:
        """Never waits for a result and never raises for a fault of the page: see `pending` and `errors`."""
        page, document = Page(path, provider, self.site), Document.parse(text)
        has_maths = self.site.maths and formulas.MAY_HOLD_MATHS.search(text)
        if not document.live or not (has_maths or MAY_HOLD_TAGS.search(text)):
            return RenderedPage(page, document.body)
        printer = Printer(page)
        includes = Includes(self._loader, page, NAMES)
        evaluation = Evaluation(printer, includes)
        names = namespace(evaluation) | {
            "meta": document.meta,
            "config": self.site.config,
            "page": self.site.pages.get(path),
        }
        body = self._run(evaluation, names, document.body, document.first_line, "")
        title = self._run(evaluation, names, str(document.meta.get("title")), document.title_line, ":title")
        printer.resolve_own_references()
        title = title and placement.title(title, printer)
        markdown = document.body if body is None else placement.place(body, printer)
        if self.site.maths:
            markdown = formulas.check(
                markdown, {path: document.head + document.body} | includes.texts, printer
            )
        if body is None and title is None and not printer.errors:
            return RenderedPage(page, document.body)
        unplaced = "".join(token for token in printer.errors if token not in markdown)
        return RenderedPage(
            page,
            f"{unplaced}\n\n{markdown}" if unplaced else markdown,
            changed=True,
            title=title,
            errors=printer.errors_in_order(),
            pending=printer.pending,
            included=includes.paths,
            reads_host=bool(includes.reads & {"config", "page"}),
            tokens=printer.tokens,
        )

    def _run(
        self, evaluation: Evaluation, names: dict[str, Any], text: str, line: int, slot: str
    ) -> str | None:
        """The output, or None if there are no tags. What the text defines is added to `names`."""

        if not MAY_HOLD_TAGS.search(text):
            return None

        def output() -> str | None:
            page = evaluation.printer.page
            compiled = self._loader.compile(page.provider.memo, page.path, text, line, slot)
            if compiled is None:
                return None
            evaluation.includes.note(compiled)
            module = compiled.template.make_module(names)
            evaluation.check_blocks(compiled.overrides)
            names.update({name: value for name, value in vars(module).items() if name[0] != "_"})
            return str(module)

        try:
            result = evaluation.attempt(output)
        except RecursionError:
            result = evaluation.fail("This includes or calls itself without end.")
        return evaluation.printer.placeholder(result) if isinstance(result, Unknown) else result
