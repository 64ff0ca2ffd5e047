"""Requests to Backboard. Every failure becomes a sentence, and no sentence holds the key."""

import json
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import TYPE_CHECKING, Any

from reclaw_tui.model.errors import Refused, StoreError
from reclaw_tui.sources.backboard.access import KEY_VARIABLE, PLUGIN, Access
from reclaw_tui.storage.disk.json_files import parse_json
from reclaw_tui.storage.loopback import direct_transport, is_loopback
from reclaw_tui.text.phrases import needs_extra
from reclaw_tui.text.safe import shorten

if TYPE_CHECKING:
    import httpx

_FIRST_PAUSE = 0.25
_TRIES = 3


class NotFound(Refused):
    """The service has no such memory or assistant."""


class Faulted(StoreError):
    """The service failed on a request, perhaps after carrying it out."""


class Unanswered(Faulted):
    """A request was sent, and may yet be carried out."""


class Transport:
    def __init__(self, access: Access, patience: float) -> None:
        """`patience` bounds, in seconds, the wait for an answer and the pauses between tries."""
        self.patience = patience
        self.during_request: Callable[[], AbstractContextManager[None]] = nullcontext
        self._access = access
        self._http: httpx.Client | None = None

    def close(self) -> None:
        if self._http:
            self._http.close()
        self._http = None

    def request(self, method: str, path: str, body: object = None, **parameters: str | int) -> Any:
        """What was turned away is tried again. What failed is too, if it only reads."""
        reads = method == "GET" or path.endswith("/search")
        deadline = time.monotonic() + self.patience
        for attempt in range(1, _TRIES + 1):
            with self.during_request():
                response = self._send(method, path, body, parameters)
            pause = _retry_after(response) or _FIRST_PAUSE * attempt
            passing = response.status_code == 429 or (reads and response.is_server_error)
            if not passing or attempt == _TRIES or time.monotonic() + pause > deadline:
                break
            with self.during_request():
                time.sleep(pause)
        if not response.is_success:
            raise self._failure(response)
        try:
            return parse_json(response.text) if response.content else {}
        except ValueError:
            raise Faulted("Backboard's answer is not JSON; check backboard.base_url.") from None

    def _send(self, method: str, path: str, body: object, query: dict[str, str | int]) -> "httpx.Response":
        http = self._http = self._http or self._connect()
        import httpx

        # As ASCII: what JavaScript wrote can hold half a character, which UTF-8 cannot carry back.
        content = None if body is None else json.dumps(body)
        try:
            return http.request(method, path, content=content, params=query, timeout=self.patience)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise StoreError(
                f"Cannot reach Backboard at {http.base_url.host}: {self.quote(error)}."
            ) from None
        except httpx.TimeoutException:
            raise Unanswered(f"Backboard did not answer within {self.patience:g} s.") from None
        except httpx.HTTPError as error:
            raise Unanswered(f"The connection to Backboard broke: {self.quote(error)}.") from None

    def _connect(self) -> "httpx.Client":
        try:
            import httpx
        except ImportError:
            raise StoreError(needs_extra("Backboard", "backboard")) from None
        key = self._access.key
        if not key:
            raise StoreError(
                f"Backboard needs a key: set {KEY_VARIABLE}, or apiKey in the config of the {PLUGIN} plugin."
            )
        if not (key.isascii() and key.isprintable()):
            raise StoreError("The Backboard key holds a character that no key has; copy it again.")
        try:
            url = httpx.URL(self._access.base_url)
        except httpx.InvalidURL:
            url = httpx.URL()
        # Some resolvers ask DNS about names under .localhost, so those get no key in the clear.
        is_local = is_loopback(url.host) and ".localhost" not in url.host
        if not url.host or url.query or url.scheme not in (("https", "http") if is_local else ("https",)):
            raise StoreError("backboard.base_url must be an https:// address, or http:// on this host.")
        headers = {"X-API-Key": key, "Content-Type": "application/json"}
        try:
            transport = direct_transport(url)
            return httpx.Client(base_url=url, headers=headers, follow_redirects=False, transport=transport)
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            raise StoreError("Cannot reach Backboard: check the proxy and SSL_CERT variables.") from None

    def quote(self, said: object) -> str:
        """Another program's words, which may repeat the key."""
        return shorten(str(said).replace(self._access.key, "[key]"), 200).rstrip(".") or "no cause given"

    def _failure(self, response: "httpx.Response") -> Refused | StoreError:
        status = response.status_code
        cause = f"HTTP {status}: {self.quote(_detail(response))}"
        if response.is_server_error:
            return Faulted(f"Backboard failed ({cause}).")
        if status == 429:
            when = f"in {pause:.0f} s" if (pause := _retry_after(response)) >= 1 else "shortly"
            return StoreError(f"Backboard is limiting requests (HTTP 429); try again {when}.")
        if status in (401, 403):
            return StoreError(f"Backboard refused the key ({cause}).")
        if status < 400:
            return StoreError(
                f"Backboard redirects elsewhere (HTTP {status}), which is never followed; "
                "check backboard.base_url."
            )
        kind = StoreError if status == 402 else NotFound if status == 404 else Refused
        return kind(f"Backboard refused ({cause}).")


def _detail(response: "httpx.Response") -> object:
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        detail = response.json()["detail"]
        return "; ".join(part["msg"] for part in detail) if isinstance(detail, list) else detail
    return response.reason_phrase


def _retry_after(response: "httpx.Response") -> float:
    """In seconds, whether it is given so or as a date; 0 if there is none."""
    from email.utils import parsedate_to_datetime

    if not (value := response.headers.get("Retry-After", "")):
        return 0.0
    with suppress(ValueError):
        return max(0.0, float(value))
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return 0.0
