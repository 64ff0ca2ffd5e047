"""Which model the settings choose, found out without loading it."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from reclaw_tui.storage.discovery.places import data_folder, exists, expand
from reclaw_tui.storage.settings import Settings
from reclaw_tui.text.phrases import needs_extra

INSTALL = needs_extra("Search by meaning", "semantic") + " Then run `reclaw model`."
TOKENIZER = "tokenizer.json"
_NETWORKS = ("model_quantized.onnx", "model.onnx")
_FOR_ENDPOINT = ("httpx", "numpy")
_PACKAGES = (*_FOR_ENDPOINT, "onnxruntime", "tokenizers")


class Folder(NamedTuple):
    network: Path
    tokenizer: Path


class Endpoint(NamedTuple):
    url: str
    model: str
    key_variable: str

    @property
    def host(self) -> str:
        """A URL can hold a password or a key, so only this much of it is ever shown."""
        return re.split("[/?#]", self.url.split("://")[-1])[0].rpartition("@")[2]

    @property
    def name(self) -> str:
        return f"{self.model or 'the model'} at {self.host}"


def own_folder() -> Path:
    """Where `reclaw model` puts a model."""
    return data_folder() / "model"


def has_extra() -> bool:
    return all(map(find_spec, _PACKAGES))


def model_in(folder: Path) -> Folder | None:
    """Laid out flat, or as the model hub does it."""
    networks = (parent / name for name in _NETWORKS for parent in (folder, folder / "onnx"))
    network = next(filter(exists, networks), None)
    return Folder(network, folder / TOKENIZER) if network and exists(folder / TOKENIZER) else None


def no_model_in(folder: Path) -> str:
    return f"There is no model in {folder}: it needs {TOKENIZER}, and {' or '.join(_NETWORKS)}."


def is_configured(settings: Settings) -> bool:
    """Whether the settings name a model other than that of `reclaw model`."""
    return bool(settings["semantic.endpoint"] or settings["semantic.model_dir"])


def choose(settings: Settings) -> Folder | Endpoint | str:
    """The model; or if there is none, how to get one."""
    if not settings["semantic.enabled"]:
        return "Search by meaning is switched off by the setting semantic.enabled."
    if (url := settings["semantic.endpoint"].strip()) and all(map(find_spec, _FOR_ENDPOINT)):
        return Endpoint(url, settings["semantic.endpoint_model"], settings["semantic.api_key_env"])
    if not has_extra():
        return INSTALL
    if named := settings["semantic.model_dir"]:
        folder = expand(named, Path.home())
        return model_in(folder) or no_model_in(folder)
    return model_in(own_folder()) or "To search by meaning too, run `reclaw model`."
