"""How many examples a property test gets, where the profile's number does not suit it."""

from hypothesis import settings


def examples(count):
    """So many under the quick profile, and more in proportion under another."""
    scale = settings.default.max_examples / settings.get_profile("quick").max_examples
    return settings(max_examples=max(1, round(count * scale)))
