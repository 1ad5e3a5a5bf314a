"""Tables as HTML."""

from functools import partial
from urllib.parse import quote

from site_builder.content.tables.cells import PrintedSheet, Text
from site_builder.content.tables.sheets import Sheet
from site_builder.content.tables.table import Table
from site_builder.renderers.export import sheet_csv
from site_builder.renderers.html.labels import label_html, words_html
from site_builder.renderers.html.markup import kept_markup
from site_builder.renderers.html.picture import picture_html, picture_path
from site_builder.renderers.layout.formulas import plain, plain_words
from site_builder.renderers.output import Output

PICTURE_HEIGHT = 120  # in pixels, at most, in a cell


def table_html(table: Table, output: Output) -> str:
    grid = sheet_html(table.printed, plain(table.caption), output)
    url = download_url(table.sheet)
    words = {"caption": label_html(table.caption), "note": label_html(table.note)}
    return kept_markup(
        output.memo,
        "table.html",
        fold=table.fold,
        name=table.name,
        number=table.number,
        grid=grid,
        url=url,
        **words,
    )


def sheet_html(printed: PrintedSheet, label: str, output: Output) -> str:
    """The rows and columns alone. `label` names them to a screen reader."""
    picture = partial(_picture_html, output)
    return kept_markup(
        output.memo, "sheet.html", sheet=printed, caption=label, picture_html=picture, words=words_html
    )


def download_url(sheet: Sheet) -> str:
    """The unrounded values as a CSV file in a URL, which needs no server and no script."""
    content = sheet_csv(sheet).encode("utf-8-sig")  # Excel needs the BOM
    return "data:text/csv;charset=utf-8," + quote(content, safe=",=")


def _picture_html(output: Output, cell: Text) -> str:
    assert cell.picture
    url = output.publish(picture_path(cell.picture), cell.picture.data)
    return picture_html(cell.picture, url, plain_words(cell.shown), most_height=PICTURE_HEIGHT)
