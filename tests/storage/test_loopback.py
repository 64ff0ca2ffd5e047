import httpx
import pytest

from reclaw_tui.storage.loopback import direct_transport


@pytest.mark.parametrize(
    "host",
    [
        "localhost",
        "LocalHost.",
        "llm.localhost",
        "127.0.0.1",
        "127.0.1.1",
        "[::1]",
        "[::ffff:127.0.0.1]",
        "0.0.0.0",
    ],
)
def test_every_spelling_of_this_host_skips_the_proxy(host):
    assert direct_transport(httpx.URL(f"http://{host}:8080/v1"))


@pytest.mark.parametrize(
    "host", ["localhost.example.com", "127.0.0.1.example.com", "notlocalhost", "192.0.2.1"]
)
def test_other_hosts_keep_the_proxy(host):
    assert direct_transport(httpx.URL(f"https://{host}/v1")) is None
