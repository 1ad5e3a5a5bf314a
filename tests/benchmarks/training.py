"""The lab's training from an empty cache, against the script that a researcher would write."""

import shutil
from pathlib import Path

from tests.benchmarks.measuring import emptied, in_turns, run, show, this_site


def main(home):
    site = this_site(home)
    for script in ("plain_script.py", "jax_script.py"):
        shutil.copy(Path(__file__).with_name(script), site.root)
    costs = in_turns(
        {
            "The plain numpy script": lambda: run(site, "plain_script"),
            "The same in JAX": lambda: run(site, "jax_script"),
            "`live-lab run specialist_size`": lambda: run(
                emptied(site), "site_builder", "run", "specialist_size"
            ),
            "`mkdocs build`, the whole site": lambda: run(emptied(site), "mkdocs", "build"),
        }
    )
    plain = costs["The plain numpy script"].seconds
    rows = [
        (name, f"{c.seconds:.1f}", f"{plain / c.seconds:.2f}", f"{c.megabytes:.0f}")
        for name, c in costs.items()
    ]
    show(["", "Seconds", "Times as fast", "MB"], rows)
