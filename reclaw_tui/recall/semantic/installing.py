"""Putting a model in our data folder: whole, and only once it is known to work."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.recall.semantic.choice import TOKENIZER, Folder, model_in, no_model_in, own_folder
from reclaw_tui.recall.semantic.embedders import LocalModel
from reclaw_tui.storage.disk import files
from reclaw_tui.storage.loopback import direct_transport

MODEL = "Xenova/all-MiniLM-L6-v2"
# The checksums below are those of this commit.
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_BY_HAND = "On a host without internet, use `reclaw model --from DIR`."


class Download(NamedTuple):
    path: str
    size: int
    sha256: str


DOWNLOADS = (
    Download(TOKENIZER, 711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
    Download(
        "onnx/model_quantized.onnx",
        22_972_370,
        "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
    ),
)


def _check(model: Folder) -> None:
    LocalModel(model).embed(["A first text."], 0)


@contextmanager
def _replacing() -> Iterator[Path]:
    """A folder to fill. If all goes well, it takes the place of the model that was there."""
    target = own_folder()
    try:
        files.make_folder(target.parent)
        with tempfile.TemporaryDirectory(prefix=".model-", dir=target.parent) as scratch:
            (staged := Path(scratch, "new")).mkdir()
            yield staged
            if target.exists():
                target.rename(Path(scratch, "old"))
            staged.rename(target)
    except OSError as error:
        raise ReclawError(f"Cannot put the model in {target}: {files.cause_of(error)}.") from None


def copy_from(folder: Path) -> None:
    if (model := model_in(folder)) is None:
        raise ReclawError(no_model_in(folder))
    _check(model)
    with _replacing() as staged:
        for path in (model.network, model.tokenizer):
            shutil.copyfile(path, staged / path.name)
        # Its weights may have been in files of their own.
        _check(Folder(staged / model.network.name, staged / TOKENIZER))


def download() -> Iterator[int]:
    """Gives the size of each piece as it arrives."""
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    with _replacing() as staged:
        for wanted in DOWNLOADS:
            try:
                yield from _fetch(f"{hub}/{MODEL}/resolve/{REVISION}/{wanted.path}", wanted, staged)
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                cause = str(error).rstrip(".") or type(error).__name__
                raise ReclawError(f"Cannot download {MODEL}: {cause}. {_BY_HAND}") from None


def _fetch(url: str, wanted: Download, folder: Path) -> Iterator[int]:
    digest, hub = hashlib.sha256(), httpx.URL(url)
    # A mirror on this host may redirect to another, which does need the proxy.
    direct = direct_transport(hub)
    mounts = {f"{hub.scheme}://{hub.netloc.decode()}": direct} if direct else None
    with (
        httpx.Client(mounts=mounts, follow_redirects=True, timeout=60) as client,
        client.stream("GET", url) as response,
        (folder / Path(wanted.path).name).open("wb") as file,
    ):
        if not response.is_success:
            raise ReclawError(f"Cannot download {MODEL}: the hub answered {response.status_code}. {_BY_HAND}")
        for piece in response.iter_bytes():
            file.write(piece)
            digest.update(piece)
            yield len(piece)
            if file.tell() > wanted.size:
                break
    if digest.hexdigest() != wanted.sha256:
        raise ReclawError(
            f"The download of {wanted.path} has the wrong checksum, and is not kept. {_BY_HAND}"
        )
