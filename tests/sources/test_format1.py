"""The digests here were given by the release that wrote format 1, on Python 3.15. They must never change."""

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
    "body lab.exp:demo": "b20e8ab05b2216b6a912e8fe",
    "body lab.exp:demo@": "8a16b2c8f1ef07f001209b2a",
    "body lab.exp:Model.rows": "f28058c9ade7bc0fe8ad3a39",
    "name lab.exp:Model": "8a234df49104819694992535",
    "name lab.exp:SIZES": "dd66b18a1715e19602024344",
    "name lab.exp:K": "91b5353444e484281f0d6b90",
    "name lab.exp:RNG": None,
    "name lab.exp:demo": "841f00167921545008af8349",
    "names lab.exp": "fc9194823d62b58bc6ed4487",
    "effects lab.exp": "8b250d88715ff6ecb709d4eb",
    "code lab.exp": "3a34d82da864313038006ab4",
    "text lab.helper": "2830e3168385d646149691f5",
}


def test_the_digests_are_those_of_the_release(project, tmp_path):
    project.write(FILES)
    memo = Memo(tmp_path / "memo", (tmp_path / "memo").mkdir)
    fingerprints = Format1Fingerprints(Snapshot(project.root, project.root / "lab"), memo)
    assert {piece: fingerprints.get(*piece.split()) for piece in PINNED} == PINNED
