"""The preview against Zensical's, which serves the same pages with their results typed in.

Both servers are up at once and take turns, so trials that run slow them alike.
"""

import random
import time
from functools import partial

from tests.benchmarks.measuring import in_turns
from tests.benchmarks.projects import HOME_PAGE, LIVE_BLOCKS, demo_lab, many_pages, new_project
from tests.benchmarks.serving import prose_edit, timed_save, wait_for, wait_until_idle
from tests.hosts.served import Served

FILE, PAGE = "docs/part0/page1.md", "part0/page1/"
EDITS = 7
PAUSE = (0.4, 0.6)  # seconds between saves. It varies, so that no save keeps step with a server's polling

TYPED_BLOCKS = "\n".join(
    [
        "`demo`\n\n| x | y |\n|--:|--:|",
        *(f"| {x} | {x / 7 + 1.5:.3f} ± 1.118 |" for x in range(10)),
        "\n```python\n@experiment(grid={'x': range(10), 'seed': range(4)})",
        "def demo(x, seed):\n    return {'y': x / 7 + seed}\n```\n",
    ]
)
BUSY_LAB = """\
    import os
    from pathlib import Path
    from site_builder import experiment

    @experiment(grid={"n": range(os.process_cpu_count())})
    def busy(n):
        Path(f"started{n}").touch()
        while True:
            sum(range(10**6))
    """


def lab_with(offset):
    """The least of its results, which every page prints, is the offset."""
    return demo_lab(top=f"OFFSET = {offset}", y="OFFSET + x / 7 + seed")


def after_a_pause(edit):
    time.sleep(random.uniform(*PAUSE))
    return edit()


def experiment_edit(server, project, offsets):
    offset = next(offsets)
    wait_until_idle(server)
    code = lab_with(offset)["lab/demo.py"]
    return timed_save(server, project.root / "lab/demo.py", code, PAGE, f">{offset}<")


def occupy_the_cores(server, project):
    project.write({"lab/busy.py": BUSY_LAB, "docs/index.md": HOME_PAGE + '{{ table(results("busy")) }}'})
    wait_for(server, "", "ll-pending")
    server.until(lambda: any(project.root.glob("started*")))
    time.sleep(2)


def at_size(home, count, rounds):
    blocks = '{{ results("demo").min("y") | fmt(".0f") }}\n\n' + LIVE_BLOCKS
    ours = new_project(home / "live").write(lab_with(700) | many_pages(count, blocks=blocks))
    theirs = new_project(home / "typed").write(many_pages(count, "2.143 It is so.", TYPED_BLOCKS))
    theirs.replace("mkdocs.yml", ", live-lab", "")
    with Served(ours) as live, Served(theirs, host="zensical", log="zensical.log") as typed:
        wait_for(live, PAGE, ">700<")
        wait_for(typed, PAGE, "Some prose")
        wait_until_idle(live)
        wait_until_idle(typed)
        prose = {
            name: partial(after_a_pause, partial(prose_edit, server, project.root / FILE, PAGE))
            for name, server, project in [("Live Lab", live, ours), ("Zensical", typed, theirs)]
        }
        yield from in_turns("Prose", prose, rounds)
        edit = partial(experiment_edit, live, ours, iter(range(701, 1000)))
        yield from in_turns("A quick experiment", {"Live Lab": edit}, min(rounds, 3))
        wait_until_idle(live)
        occupy_the_cores(live, ours)
        yield from in_turns("Prose, while trials run", prose, rounds)


def measure(home, effort):
    for count in (20, effort.size(500)):
        for row in at_size(home, count, effort.rounds(EDITS)):
            yield {"pages": count} | row
