"""Steps that pass files on by name, through random changes of their arguments, readers and files."""

import random
import shutil

PIPELINE = """
    import shutil, subprocess
    from pathlib import Path
    COUNT, FIRST, FACTOR = {count}, {first}, {factor}
    @step
    def shard(count, first):
        shutil.rmtree("shards", ignore_errors=True)
        Path("shards").mkdir()
        for n in range(count):
            Path(f"shards/{{n}}.txt").write_text(str(first + n))
        return "shards"
    def total(folder):
        return FACTOR * sum(int(file.read_text()) for file in Path(folder).iterdir())
    @step
    def merge(folder):
        Path("merged.txt").write_text(str(total(folder)))
        return "merged.txt"
    @step
    def whole(count, first):
        return merge(shard(count, first))
    @step
    def read(path):
        return int(Path(path).read_text())
    """
READERS = [
    "total(shard(COUNT, FIRST))",
    "read(merge(shard(COUNT, FIRST)))",
    "read(whole(COUNT, FIRST))",
    "int(Path(merge(shard(COUNT, FIRST))).read_text())",
    "int(subprocess.check_output(['cat', whole(COUNT, FIRST)]))",
]
EDITS = 12


def test_each_build_gives_what_plain_python_would(bench, either_way):
    rng, settings = random.Random(either_way), {"count": 2, "first": 1, "factor": 1}
    reader = rng.choice(READERS)
    for edit in range(EDITS):
        run = bench.demo(reader, PIPELINE.format(**settings)).run(workers=2)
        total = settings["factor"] * sum(settings["first"] + n for n in range(settings["count"]))
        assert run.scores == [total + 1, total + 2], (edit, reader, settings)
        assert "not shared" not in run.said
        match rng.choice([*settings, *settings, "reader", "delete"]):
            case "reader":
                reader = rng.choice(READERS)
            case "delete":
                shutil.rmtree(bench.root / "shards", ignore_errors=True)
                (bench.root / "merged.txt").unlink(missing_ok=True)
            case name:
                settings[name] = rng.choice([1, 2, 3])
