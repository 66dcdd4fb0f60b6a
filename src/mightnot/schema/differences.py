"""Where two recipes, or other nested settings, differ."""

from collections.abc import Mapping
from typing import Any


def differences(left: Any, right: Any, key: str = "") -> dict[str, tuple[Any, Any]]:
    """Both values of each dotted key that differs. Parts of two kinds have no keys in common but `kind`."""
    if not (isinstance(left, Mapping) and isinstance(right, Mapping)):
        return {} if left == right else {key: (left, right)}
    names = ["kind"] if left.get("kind") != right.get("kind") else {**left, **right}
    found = (differences(left.get(name), right.get(name), f"{key}.{name}".lstrip(".")) for name in names)
    return {path: values for part in found for path, values in part.items()}
