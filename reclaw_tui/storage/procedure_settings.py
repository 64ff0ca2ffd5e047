"""The `procedural` settings: Remnic's, under ours, read by Remnic's rules."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from reclaw_tui.model.errors import ReclawError
from reclaw_tui.storage.discovery.places import Places
from reclaw_tui.storage.settings import Settings

_TRUTHS = dict.fromkeys(("true", "1", "yes", "on"), True) | dict.fromkeys(("false", "0", "no", "off"), False)


@dataclass(frozen=True, slots=True)
class Procedural:
    enabled: bool
    min_occurrences: int
    success_floor: float
    auto_promote_occurrences: int
    auto_promote: bool
    lookback_days: int
    recall_max: int


def load_procedural(settings: Settings, places: Places) -> Procedural:
    theirs = places.remnic_settings.get("procedural", {})
    if not isinstance(theirs, Mapping):
        raise ReclawError(
            f"Remnic's setting procedural must be an object such as {{enabled: false}}, not {_shown(theirs)}."
        )
    ours = {name.partition(".")[2]: v for name, v in settings.given.items() if name.startswith("procedural.")}
    given = {**theirs, **ours}
    conservative = str(places.remnic_settings.get("memoryOsPreset")).strip() == "conservative"
    if (enabled := _truth(given.get("enabled", not conservative))) is None:
        problem = f"procedural.enabled must be true or false, not {_shown(given['enabled'])}"
        raise settings.error(problem) if "enabled" in ours else ReclawError(f"Remnic's setting {problem}.")
    floor, promote_at = _number(given.get("successFloor")), _number(given.get("autoPromoteOccurrences"))
    return Procedural(
        enabled=enabled,
        min_occurrences=whole(given.get("minOccurrences"), 3, 0, 1000),
        success_floor=floor if floor is not None and 0 <= floor <= 1 else 0.75,
        auto_promote_occurrences=0
        if promote_at is not None and promote_at <= 0
        else whole(promote_at, 8, 1, 10000),
        auto_promote=bool(_truth(given.get("autoPromoteEnabled"))),
        lookback_days=whole(given.get("lookbackDays"), 14, 1, 3650),
        recall_max=whole(given.get("recallMaxProcedures"), 2, 1, 10),
    )


def _shown(value: Any) -> str:
    return json.dumps(value, default=repr)


def _truth(value: object) -> bool | None:
    if isinstance(value, str):
        return _TRUTHS.get(value.strip().lower())
    return value if isinstance(value, bool) else None


def _number(value: object) -> float | None:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    try:
        return number if math.isfinite(number := float(value)) else None
    except (ValueError, OverflowError):
        return None


def whole(value: object, default: int, lowest: int, highest: int) -> int:
    number = _number(value)
    return default if number is None else max(lowest, min(highest, math.floor(number)))
