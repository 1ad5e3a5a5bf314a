"""The download, from a server on loopback that holds a small archive in CIFAR-10's layout."""

import functools
import hashlib
import io
import tarfile
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest

from lab.photos import cifar

PIXELS = np.random.default_rng(0).integers(0, 256, (10, 3072), np.uint8)
FILES = {
    cifar.TRANSFER: np.column_stack([np.arange(10, dtype=np.uint8), PIXELS]).tobytes(),
    cifar.TEST: bytes([2]) + PIXELS[0].tobytes(),
}


def pack(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"cifar-10-batches-bin/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


@pytest.fixture
def archive(tmp_path, monkeypatch):
    path = tmp_path / "cifar.tar.gz"
    pack(path, {"data_batch_2.bin": b"unused", **FILES})
    server = HTTPServer(("127.0.0.1", 0), functools.partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(cifar, "URL", f"http://127.0.0.1:{server.server_port}/{path.name}")
    monkeypatch.setattr(cifar, "FOLDER", tmp_path / "téléchargés" / "cifar 10")
    monkeypatch.setattr(cifar, "SHA1", {name: hashlib.sha1(data).hexdigest() for name, data in FILES.items()})
    yield path
    server.shutdown()
    server.server_close()


def test_images_come_as_planes_with_the_bird_as_class_0(archive):
    images, labels = cifar.load(cifar.TRANSFER)
    np.testing.assert_array_equal(images[3, 1, 0], PIXELS[3, 1024:1056])
    makers_order = "airplane automobile bird cat deer dog frog horse ship truck"
    assert " ".join(cifar.CLASSES[label] for label in labels) == makers_order
    assert cifar.CLASSES[0] == "bird"


def test_one_download_keeps_both_files_and_no_others(archive):
    cifar.load(cifar.TRANSFER)
    archive.unlink()
    assert cifar.load(cifar.TEST)[1].tolist() == [0]
    assert {path.name: path.read_bytes() for path in cifar.FOLDER.iterdir()} == FILES


@pytest.mark.parametrize("files", [{}, FILES | {cifar.TRANSFER: b"other"}], ids=["missing", "different"])
def test_an_archive_without_the_makers_file_is_refused(archive, files):
    pack(archive, files)
    with pytest.raises(ValueError, match="does not hold CIFAR-10's data_batch_1"):
        cifar.load(cifar.TRANSFER)
    assert not list(cifar.FOLDER.glob("*"))


@pytest.mark.parametrize("length", [None, 0, 20_000], ids=["not found", "empty", "cut short"])
def test_a_failed_download_leaves_nothing_and_says_where_to_put_the_files(archive, length):
    if length is None:
        archive.unlink()
    else:
        archive.write_bytes(archive.read_bytes()[:length])
    with pytest.raises(OSError, match=r"Could not fetch .* put its data_batch_1\.bin .*cifar 10"):
        cifar.load(cifar.TEST)
    assert not list(cifar.FOLDER.glob("*"))


def test_a_damaged_file_is_named(archive):
    cifar.load(cifar.TEST)
    (cifar.FOLDER / cifar.TEST).write_bytes(FILES[cifar.TEST][:-1])
    with pytest.raises(ValueError, match=r"test_batch\.bin is not CIFAR-10's file\. Delete it"):
        cifar.load(cifar.TEST)
