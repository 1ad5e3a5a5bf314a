"""The digests here were given by the release that wrote format 1. They must never change."""

import sys

import pytest

from site_builder.sources.fingerprints.format1 import Format1Fingerprints
from site_builder.sources.memo import Memo
from site_builder.sources.snapshot import Snapshot

FILES = {
    "lab/helper.py": "import random\nrandom.seed(0)\nK = 1\n",
    "lab/exp.py": '''\
        """Words."""
        import numpy as np
        from dataclasses import dataclass
        from site_builder import experiment
        from .helper import K

        RNG = np.random.default_rng(K)
        SIZES = [K, 2]

        @dataclass
        class Model:
            size: int = 1
            def rows(self):
                """Words."""
                yield self.size

        @experiment(grid={"size": SIZES})
        def demo(size: int) -> dict:
            return {"score": f"{size:.2f}"}

        if __name__ == "__main__":
            demo(1)
        ''',
}
PINNED = {
    "body lab.exp:demo": "560b1853eac7cc38966e0f13",
    "body lab.exp:demo@": "d0afdaf9848e3dcfa1330e35",
    "body lab.exp:Model.rows": "2b8b2d7d274c2cfa16935be1",
    "name lab.exp:Model": "b2fc35520ab0df263251d6e1",
    "name lab.exp:SIZES": "09ee8aec3f57d628f492ac7e",
    "name lab.exp:K": "91b5353444e484281f0d6b90",
    "name lab.exp:RNG": None,
    "name lab.exp:demo": "59ba43dca6f0d189955a048f",
    "names lab.exp": "a2dde92abe402d8091f2497d",
    "effects lab.exp": "a30a999d1708db5d1a18c53d",
    "code lab.exp": "f83335de345f00e3dcdc72ad",
    "text lab.helper": "2830e3168385d646149691f5",
}


@pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="format 1's digests vary with Python's version")
def test_the_digests_are_those_of_the_release(project, tmp_path):
    project.write(FILES)
    memo = Memo(tmp_path / "memo", (tmp_path / "memo").mkdir)
    fingerprints = Format1Fingerprints(Snapshot(project.root, project.root / "lab"), memo)
    assert {piece: fingerprints.get(*piece.split()) for piece in PINNED} == PINNED
