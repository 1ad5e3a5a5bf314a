"""`live-lab diff` on the numbers that two sites publish."""

import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from site_builder.errors import LabError
from site_builder.hosts import diff


def cells(report):
    html = BeautifulSoup(MarkdownIt("js-default", {"html": True}).render(report), "html.parser")
    return [[cell.get_text() for cell in row.select("td")] for row in html.select("tbody tr")]


def test_moved_added_and_removed_numbers_are_listed():
    old = {"a.md": {"same": "1", "moved": "2"}, "gone.md": {"x": "3"}}
    report = diff.report(old, {"a.md": {"same": "1", "moved": "2.5", "new": "4"}})
    assert "1 moved, 1 added, 1 removed" in report
    assert cells(report) == [["moved", "2", "2.5"], ["new", "–", "4"], ["x", "3", "–"]]


def test_equal_sites_take_one_line():
    assert diff.report({"a.md": {"x": "1"}}, {"a.md": {"x": "1"}}) == "No published number moved."


@pytest.mark.parametrize("text", ["a|b", "<b>x</b>", "`x` *y*", "[a](b) @someone", "``"])
def test_text_stays_text(text):
    assert cells(diff.report({"a.md": {text: "1"}}, {"a.md": {text: text}})) == [[text, "1", text]]


def test_a_long_report_fits_in_a_comment():
    report = diff.report({}, {"a.md": {f"row {n}": "1" for n in range(10_000)}})
    assert len(report) < 65_536
    assert report.endswith(f"And {10_000 - len(cells(report)):,} more.")


@pytest.mark.parametrize(
    ("content", "says"), [(None, "has no"), (b"{", "damaged"), (b'{"a": [1]}', "damaged")]
)
def test_a_folder_without_sound_numbers_is_refused(project, content, says):
    project.write({diff.NUMBERS: content} if content else {})
    with pytest.raises(LabError, match=says):
        diff.read(project.root)
