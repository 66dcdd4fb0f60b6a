"""Where two recipes, or other nested settings, differ."""

from collections.abc import Mapping
from typing import Any


def differences(left: Any, right: Any, key: str = "") -> dict[str, tuple[Any, Any]]:
    """Both values of each dotted key that differs. Encoders or decoders of two kinds differ in `kind` alone."""
    if not (isinstance(left, Mapping) and isinstance(right, Mapping)):
        return {} if left == right else {key: (left, right)}
    two_kinds = key in ("encoder", "decoder") and left.get("kind") != right.get("kind")
    names = ["kind"] if two_kinds else {**left, **right}
    found = (differences(left.get(name), right.get(name), f"{key}.{name}".lstrip(".")) for name in names)
    return {path: values for part in found for path, values in part.items()}
