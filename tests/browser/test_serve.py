"""An author's session with `mkdocs serve`, in Chromium."""

import socket
import sys

import pytest

from tests.hosts.served import Served

# Each trial calls the test and waits for its word, so the test decides when results land.
LAB = """
    import socket
    from lab import helper
    from site_builder import experiment

    @experiment(grid={{"width": [1, 3]}})
    def demo(width):
        with socket.create_connection(("127.0.0.1", {port})) as test:
            test.recv(1)
        return {{"score": width + helper.bonus()}}
    """
PAGE = """
    # Home

    Some prose. The score is {{ results("demo").mean("score") }}.

    {{ source("lab.helper.bonus") }}
    """


@pytest.fixture
def gate():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent as a POSIX signal")
def test_an_author_never_waits_and_never_sees_an_old_number(project, new_page, gate):
    from playwright.sync_api import expect

    def shows(words):
        expect(page.locator("article")).to_contain_text(words, timeout=60_000)

    def finish_trial():
        gate.accept()[0].close()

    project.write(
        {
            "lab/demo.py": LAB.format(port=gate.getsockname()[1]),
            "lab/helper.py": "def bonus():\n    return 100\n",
            "docs/index.md": PAGE,
            "docs/other.md": "The answer is {{ 6 * 7 }}.",
        }
    )
    project.replace("mkdocs.yml", "live-lab", "{live-lab: {ignore_hosts: [127.0.0.1]}}")  # which is the gate
    with Served(project) as served:
        served.text()
        page, other = new_page(), new_page()
        page.goto(served.url)
        shows("return 100")
        expect(page.locator(".ll-pending")).to_be_visible()

        # A prose edit shows while a trial runs, and does not cancel it.
        running = gate.accept()[0]
        project.replace("docs/index.md", "Some prose", "Other words")
        project.write({"docs/new.md": "# New"})
        shows("Other words")
        running.setblocking(False)
        with pytest.raises(BlockingIOError):
            running.recv(1)

        # Progress moves in place, and results reload only the page that waits for them.
        other.goto(served.url + "other/")
        page.wait_for_load_state()
        for each in (page, other):
            each.evaluate("window.stayed = true")
        running.close()
        expect(page.locator(".ll-pending progress")).to_have_js_property("value", 1, timeout=60_000)
        assert page.evaluate("window.stayed")
        finish_trial()
        shows("The score is 102.")
        assert other.evaluate("window.stayed")

        # New code never stands beside the old number, and a newer edit cancels the work of an older one.
        project.replace("lab/helper.py", "100", "200")
        shows("return 200")
        assert "102" not in page.inner_text("article")
        outdated = gate.accept()[0]
        project.replace("lab/helper.py", "200", "100")
        shows("The score is 102.")
        outdated.settimeout(10)
        assert outdated.recv(1) == b""
        outdated.close()

        project.replace("docs/index.md", '"score"', '"scor"')
        shows("index.md:4")
        shows("Other words")
        project.replace("docs/index.md", '"scor"', '"score"')
        shows("The score is 102.")

        project.replace("lab/helper.py", "bonus()", "bonus(:")
        shows("SyntaxError")
        project.replace("lab/helper.py", "bonus(:", "bonus()")
        shows("The score is 102.")
        assert page.outside == []

        project.replace("lab/helper.py", "100", "300")
        served.until(served.process.children)
        assert served.interrupt() == []
        assert "Traceback" not in served.log


@pytest.mark.parametrize("features", ["[]", "[navigation.instant]"])
def test_a_code_edit_keeps_the_authors_place(project, page, features):
    from playwright.sync_api import expect

    lab = "import time\ndef rows():\n    time.sleep(1)\n    return [{'n': n + 100} for n in range(20)]\n"
    table = '{{ table(run("lab.data.rows")) }}\n\n'
    text = f"# Home\n\n{table * 3}## Here\n\nThe author reads this.\n\n{table * 2}"
    project.replace("mkdocs.yml", "font: false", f"font: false, features: {features}")
    with Served(project.write({"lab/data.py": lab, "docs/index.md": text})) as served:
        served.shows("119")
        page.goto(served.url)
        here = page.locator("h2")
        page.wait_for_function("!!customElements.get('live-table')")
        here.evaluate("heading => scrollBy(0, heading.getBoundingClientRect().top - 300)")
        assert here.bounding_box()["y"] == pytest.approx(300, abs=3)

        project.replace("lab/data.py", "100", "200")
        expect(page.locator(".ll-pending").first).to_be_attached(timeout=60_000)
        expect(page.locator("article")).to_contain_text("219", timeout=60_000)
        page.wait_for_load_state()
        page.wait_for_timeout(500)  # for anything that would scroll late
        assert here.bounding_box()["y"] == pytest.approx(300, abs=3)
