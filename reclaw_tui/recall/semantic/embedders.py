"""Texts as vectors of length 1, from a model on this host or from an endpoint."""

import hashlib
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Protocol
from urllib.parse import urlsplit

import numpy as np
from numpy.typing import NDArray

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.recall.semantic.choice import Endpoint, Folder
from reclaw_tui.storage.loopback import direct_transport
from reclaw_tui.text.safe import shorten

if TYPE_CHECKING:
    import httpx

Matrix = NDArray[np.float32]
_MOST_TOKENS = 256
# The most that common servers take by default.
_BATCH = 32
_TOO_LARGE = 413
_NO_VECTORS = "did not answer with a vector for each text"


class ModelError(ReclawError):
    """The model cannot be used just now. Text search still can."""


class Embedder(Protocol):
    # Vectors can be compared only with those made under the same signature.
    signature: str

    def embed(self, texts: Sequence[str], seconds: float) -> Matrix:
        """A row for each text. `seconds` bounds the wait for a server."""


def embedder_for(choice: Folder | Endpoint) -> Embedder:
    return LocalModel(choice) if isinstance(choice, Folder) else RemoteModel(choice)


def _normalised(rows: Any) -> Matrix:
    matrix = np.asarray(rows, dtype=np.float32)
    if matrix.ndim != 2 or not matrix.size or not np.isfinite(matrix).all():
        raise ValueError("these are not vectors")
    unit: Matrix = matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
    return unit


class LocalModel:
    def __init__(self, folder: Folder) -> None:
        self._path = folder.network
        # The runtime reads this as it is imported; its own switch comes too late.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        # Both libraries raise plain Exceptions.
        try:
            import onnxruntime
            from tokenizers import Tokenizer

            onnxruntime.disable_telemetry_events()
            options = onnxruntime.SessionOptions()
            # The host has an agent to run, and the console keys to answer.
            options.intra_op_num_threads = options.inter_op_num_threads = 1
            options.log_severity_level = 4
            self._session = onnxruntime.InferenceSession(str(self._path), options, ["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(folder.tokenizer))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(_MOST_TOKENS)
            digest = hashlib.sha256(folder.tokenizer.read_bytes())
            with self._path.open("rb") as file:
                self.signature = hashlib.file_digest(file, lambda: digest).hexdigest()
        except Exception as error:
            raise self._failure(error) from None

    def _failure(self, error: Exception) -> ModelError:
        return ModelError(f"Cannot use the model {self._path}: {shorten(str(error), 200).rstrip('.')}.")

    def embed(self, texts: Sequence[str], seconds: float) -> Matrix:
        try:
            return _normalised([self._one(text) for text in texts])
        except Exception as error:
            raise self._failure(error) from None

    def _one(self, text: str) -> Any:
        # One at a time: batches are no faster, and in an int8 model their texts sway one another.
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {i.name: known[i.name] for i in self._session.get_inputs()})[0][0]
        return output.mean(axis=0) if output.ndim == 2 else output


class RemoteModel:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._client: httpx.Client | None = None
        self._batch = _BATCH
        try:
            parts = urlsplit(endpoint.url)
        except ValueError:
            parts = urlsplit("")
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ModelError("The setting semantic.endpoint must be an http:// or https:// URL.")
        path = parts.path.rstrip("/").removesuffix("/embeddings") + "/embeddings"
        self._url = parts._replace(path=path).geturl()
        self.signature = hashlib.sha256(f"{endpoint.host}{path} {endpoint.model}".encode()).hexdigest()

    def _failure(self, what: str) -> ModelError:
        return ModelError(f"The embeddings endpoint at {self._endpoint.host} {what}.")

    def embed(self, texts: Sequence[str], seconds: float) -> Matrix:
        """In batches, which are halved for good whenever the server finds one too large."""
        rows: list[Any] = []
        while batch := texts[len(rows) : len(rows) + self._batch]:
            response = self._post(batch, seconds)
            if response.status_code == _TOO_LARGE and len(batch) > 1:
                self._batch = len(batch) // 2
            else:
                rows += self._vectors_in(response, len(batch))
        try:
            return _normalised(rows)
        except (ValueError, TypeError):
            raise self._failure(_NO_VECTORS) from None

    def _post(self, texts: Sequence[str], seconds: float) -> "httpx.Response":
        import httpx

        endpoint = self._endpoint
        key = os.environ.get(endpoint.key_variable, "").strip()
        body = {"input": list(texts), **({"model": endpoint.model} if endpoint.model else {})}
        try:
            self._client = self._client or httpx.Client(transport=direct_transport(httpx.URL(self._url)))
            headers = {"Authorization": f"Bearer {key}"} if key else {}
            return self._client.post(self._url, json=body, headers=headers, timeout=seconds)
        except httpx.TimeoutException:
            raise self._failure(f"did not answer within {seconds:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError, ImportError) as error:
            # Its message may quote the header that holds the key.
            raise self._failure(f"cannot be reached ({type(error).__name__})") from None

    def _vectors_in(self, response: "httpx.Response", count: int) -> list[Any]:
        if not response.is_success:
            hints = dict.fromkeys((401, 403), f"; check the key in {self._endpoint.key_variable}")
            hints[_TOO_LARGE] = " to a single text; raise its limit on input, or have it truncate"
            hints |= dict.fromkeys((400, 404), "; check semantic.endpoint and semantic.endpoint_model")
            raise self._failure(f"answered {response.status_code}{hints.get(response.status_code, '')}")
        try:
            rows = sorted(response.json()["data"], key=lambda row: row.get("index", 0))
            if len(rows) == count:
                return [row["embedding"] for row in rows]
        except (ValueError, KeyError, TypeError, AttributeError):
            pass
        raise self._failure(_NO_VECTORS)
