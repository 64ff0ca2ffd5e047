"""How many procedures a store holds, in Remnic's schema 1."""

from collections import Counter
from typing import Any

from reclaw_tui.capture.procedures.clusters import MINER
from reclaw_tui.model.clock import DAY, iso, now, parse_time
from reclaw_tui.model.memories import Memory
from reclaw_tui.sources.remnic.files.layout import store_of
from reclaw_tui.sources.remnic.files.memories import STATUSES, Memories
from reclaw_tui.storage.procedure_settings import Procedural

_COUNTED = tuple(status for status in STATUSES if status != "forgotten")
_LABEL_WIDTHS = {"config": 25, "counts": 17, "recent": 18}


def procedure_stats(memories: Memories, config: Procedural, namespace: str = "") -> dict[str, Any]:
    pool: dict[str, Memory] = {}
    for stored in memories.procedures(store_of(memories.root, namespace), ("hot", "archive")):
        pool.setdefault(stored.value.id or stored.path, stored.value)
    counts = Counter(memory.status if memory.status in _COUNTED else "other" for memory in pool.values())
    times = [max(parse_time(m.created_at) or 0, parse_time(m.updated_at) or 0) for m in pool.values()]
    moment = now()
    return {
        "schemaVersion": 1,
        "generatedAt": iso(moment),
        "counts": {"total": len(pool), **{status: counts[status] for status in (*_COUNTED, "other")}},
        "recent": {
            "lastWriteAt": iso(max(times)) if any(times) else None,
            "writesLast7Days": sum(moment - 7 * DAY <= time < moment for time in times),
            "minerSourced": sum(memory.source == MINER for memory in pool.values()),
        },
        "config": {
            "enabled": config.enabled,
            "minOccurrences": config.min_occurrences,
            # JavaScript prints 1, not 1.0.
            "successFloor": config.success_floor if config.success_floor % 1 else int(config.success_floor),
            "autoPromoteOccurrences": config.auto_promote_occurrences,
            "autoPromoteEnabled": config.auto_promote,
            "lookbackDays": config.lookback_days,
            "recallMaxProcedures": config.recall_max,
        },
    }


def stats_text(stats: dict[str, Any]) -> str:
    lines = [
        f"Procedural memory stats (schema v{stats['schemaVersion']})",
        f"  generated: {stats['generatedAt']}",
    ]
    for part, width in _LABEL_WIDTHS.items():
        lines += ["", f"  {part}:"]
        for name, value in stats[part].items():
            shown = "(none)" if value is None else str(value).lower() if isinstance(value, bool) else value
            if value or name != "other":
                lines.append(f"    {name + ':':<{width}}{shown}")
    return "\n".join(lines)
