from pathlib import Path

from site_builder import experiment, results, step

K = 10


@step
def data(scale=1):
    return scale * int(Path("data/k.txt").read_text())


@experiment(grid={"width": [1, 2]}, inputs=["data"])
def exact(width):
    return {"score": width + K + data(), "shape": (width, 2)}


@experiment
def reader():
    return {"score": results("exact").max("score")}


@experiment
def guessed():
    import ctypes

    return {"score": ctypes.c_int(K).value}
