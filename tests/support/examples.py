"""How much a costly test tries. Under the quick profile it takes a sample, and under another much more."""

import random

from hypothesis import settings


def _scale():
    return settings.default.max_examples / settings.get_profile("quick").max_examples


def is_quick():
    return _scale() <= 1


def examples(count):
    """So many under the quick profile, and more in proportion under another."""
    return settings(max_examples=max(1, round(count * _scale())))


def half_of(cases, seed):
    """Always the same half."""
    return random.Random(seed).sample(cases, (len(cases) + 1) // 2) if is_quick() else cases
