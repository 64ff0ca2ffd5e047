"""`openclaw.json`, loaded as OpenClaw loads it: JSON5, then `$include`, then `${VAR}`."""

import io
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from reclaw_tui.model.errors import StoreError, Unreadable
from reclaw_tui.stores import files
from reclaw_tui.text.decoding import decode

_DEEPEST = 10
_LARGEST = 2 * 1024 * 1024
_VARIABLE = re.compile(r"\$(\$?)\{([A-Z_][A-Z0-9_]*)\}")


def broken(path: Path, cause: object) -> StoreError:
    # Guessing at the default places instead could open a store that the agent does not use.
    return StoreError(
        f"Cannot read {path}: {cause}. Mend it, or name the stores with --store and --memory-dir."
    )


def read_json5(path: Path) -> Any:
    try:
        content = files.read(path, follow_links=True)
        if content is None:
            raise Unreadable("there is no such file")
        if len(content) > _LARGEST:
            raise Unreadable(f"it is larger than the limit of {_LARGEST >> 20} MiB")
        text = decode(content)
        with suppress(ValueError):
            return json.loads(text.strip() or "{}")
        import json5

        return json5.loads(text)
    except (Unreadable, ValueError) as error:
        raise broken(path, str(error).replace("<string>:", "line ")) from None
    except RecursionError:
        raise broken(path, "it is nested too deeply") from None


def lookup(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value


def table(value: Any, *keys: str) -> dict[str, Any]:
    found = lookup(value, *keys)
    return found if isinstance(found, dict) else {}


def load_config(path: Path, state_dir: Path) -> dict[str, Any]:
    extra_roots = filter(None, os.environ.get("OPENCLAW_INCLUDE_ROOTS", "").split(os.pathsep))
    roots = [path.parent.resolve(), path.resolve().parent, *(Path(root).resolve() for root in extra_roots)]
    try:
        config = _with_includes(read_json5(path), (path,), roots)
        if not isinstance(config, dict):
            raise broken(path, "it is not an object")
        return dict(_substituted(config, _variables(config, state_dir)))
    except RecursionError:
        raise broken(path, "it is nested too deeply") from None


def _with_includes(value: Any, chain: tuple[Path, ...], roots: list[Path]) -> Any:
    if isinstance(value, list):
        return [_with_includes(element, chain, roots) for element in value]
    if not isinstance(value, dict):
        return value
    own = {key: _with_includes(inner, chain, roots) for key, inner in value.items() if key != "$include"}
    if "$include" not in value:
        return own
    names = value["$include"]
    merged: Any = {}
    for name in names if isinstance(names, list) else [names]:
        target = _include_target(name, chain, roots)
        merged = _merged(merged, _with_includes(read_json5(target), (*chain, target), roots))
    return _merged(merged, own) if own else merged


def _include_target(name: object, chain: tuple[Path, ...], roots: list[Path]) -> Path:
    source = chain[-1]
    if not isinstance(name, str) or "\0" in name:
        raise broken(source, "$include must be a path or a list of paths")
    target = (source.parent / name).resolve()
    if not any(target.is_relative_to(root) for root in roots):
        raise broken(source, f"its $include {name} is outside {roots[0]}")
    if target in [path.resolve() for path in chain]:
        raise broken(source, f"its $include {name} makes a cycle")
    if len(chain) > _DEEPEST:
        raise broken(source, f"includes are nested more than {_DEEPEST} deep")
    return target


def _merged(base: Any, over: Any) -> Any:
    if isinstance(base, dict) and isinstance(over, dict):
        return {**base, **{key: _merged(base.get(key), value) for key, value in over.items()}}
    return base + over if isinstance(base, list) and isinstance(over, list) else over


def _variables(config: dict[str, Any], state_dir: Path) -> dict[str, str]:
    """The first source that sets a variable wins."""
    sources = [os.environ, _dotenv(Path(".env")), _dotenv(state_dir / ".env"), table(config, "env", "vars")]
    return {
        name: value
        for source in reversed(sources)
        for name, value in source.items()
        if isinstance(value, str) and value
    }


def _dotenv(path: Path) -> Mapping[str, str | None]:
    try:
        text = decode(files.read(path, follow_links=True) or b"")
    except (Unreadable, ValueError):
        return {}
    if not text:
        return {}
    from dotenv.parser import parse_stream

    return {line.key: line.value for line in parse_stream(io.StringIO(text)) if line.key}


def _substituted(value: Any, variables: Mapping[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _substituted(inner, variables) for key, inner in value.items()}
    if isinstance(value, list):
        return [_substituted(inner, variables) for inner in value]
    if isinstance(value, str):
        return _VARIABLE.sub(
            lambda match: match[0][1:] if match[1] else variables.get(match[2], match[0]), value
        )
    return value
