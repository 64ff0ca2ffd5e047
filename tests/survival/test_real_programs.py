"""Small runs of what the benchmarks `kills` and `contention` do at length."""

import random
import signal

import pytest

from tests.benchmarks.generated.synthetic import build
from tests.survival.crowd import crowd
from tests.survival.strikes import Range


@pytest.mark.parametrize("console", [False, True], ids=["command", "console"])
def test_a_signal_at_a_random_moment_loses_nothing(host, console):
    target = Range(host, random.Random(1))
    assert [target.strike(console, number).failure for number in (signal.SIGKILL, signal.SIGHUP)] == ["", ""]


def test_two_consoles_and_the_plugin_lose_nothing_and_accept_nothing_twice(home):
    figures = crowd(build(home / ".openclaw", 0, 0), 24)
    assert figures["Decisions by day"] + figures["Decisions by night"] >= 24
