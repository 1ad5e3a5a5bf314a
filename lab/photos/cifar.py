"""Two files of CIFAR-10, fetched from its makers and checked.

Alex Krizhevsky, "Learning Multiple Layers of Features from Tiny Images", 2009.
"""

import hashlib
import tarfile
from pathlib import Path, PurePosixPath
from urllib.request import urlopen

import numpy as np
from numpy.typing import NDArray

from lab.arrays import Labels

Images = NDArray[np.uint8]  # (n, 3, 32, 32): red, green and blue planes

URL = "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz"
FOLDER = Path(__file__).parents[2] / "downloads" / "cifar-10"
TRANSFER, TEST = "data_batch_1.bin", "test_batch.bin"
SHA1 = {
    TRANSFER: "aadd24acce27caa71bf4b10992e9e7b2d74c2540",
    TEST: "67eb016db431130d61cd03c7ad570b013799c88c",
}
SIDE = 32

# The makers' order, but begun at their class 2: in this lab the bird is class 0.
BIRD = 2
CLASSES = [
    *("bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"),
    *("airplane", "automobile"),
]


def load(name: str) -> tuple[Images, Labels]:
    """The images of TRANSFER or TEST, and their positions in CLASSES."""
    path = FOLDER / name
    if not path.exists():
        download()
    content = path.read_bytes()
    if not is_genuine(name, content):
        raise ValueError(f"{path} is not CIFAR-10's file. Delete it to fetch it again.")
    rows = np.frombuffer(content, np.uint8).reshape(-1, 1 + 3 * SIDE * SIDE)
    images = rows[:, 1:].reshape(-1, 3, SIDE, SIDE)
    labels = (rows[:, 0].astype(int) - BIRD) % len(CLASSES)
    return images, labels


def is_genuine(name: str, content: bytes) -> bool:
    return hashlib.sha1(content, usedforsecurity=False).hexdigest() == SHA1[name]


def download() -> None:
    """Puts both files in FOLDER. A file appears only once it is whole and checked."""
    try:
        files = fetch()
    except (OSError, tarfile.TarError) as error:
        raise OSError(
            f"Could not fetch {URL}: {error}. "
            f"Try again, or put its {TRANSFER} and {TEST} in {FOLDER}."
        ) from error
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name in SHA1:
        if not is_genuine(name, files.get(name, b"")):
            raise ValueError(f"{URL} does not hold CIFAR-10's {name}.")
        unfinished = FOLDER / f"{name}.part"
        unfinished.write_bytes(files[name])
        unfinished.replace(FOLDER / name)


def fetch() -> dict[str, bytes]:
    """The content of the files that we need, read as the archive streams past."""
    files = {}
    with (
        urlopen(URL, timeout=60) as response,
        tarfile.open(fileobj=response, mode="r|gz") as archive,
    ):
        for member in archive:
            name = PurePosixPath(member.name).name
            if name in SHA1 and (file := archive.extractfile(member)):
                files[name] = file.read()
    return files
