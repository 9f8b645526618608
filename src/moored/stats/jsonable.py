"""The one way from results to JSON."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import PurePath
from typing import Any

import numpy as np

from moored.stats.estimate import Estimate


def jsonable(result: object) -> Any:
    """`result` as plain dicts, lists, strings and finite numbers. A dataclass's fields become keys."""
    if isinstance(result, Estimate):
        return jsonable(result.to_dict())
    if is_dataclass(result):
        return {field.name: jsonable(getattr(result, field.name)) for field in fields(result)}
    if isinstance(result, Mapping):
        return {jsonable(key): jsonable(value) for key, value in result.items()}
    if isinstance(result, list | tuple | np.ndarray):
        return [jsonable(value) for value in result]
    if isinstance(result, Enum):
        return result.value
    if isinstance(result, PurePath):
        return str(result)
    plain = result.item() if isinstance(result, np.generic) else result
    return None if isinstance(plain, float) and not math.isfinite(plain) else plain


class Keyed(Mapping[str, Any]):
    """A dataclass that can also be read by the keys of its JSON."""

    def to_dict(self) -> dict[str, Any]:
        return dict(self)

    def __iter__(self) -> Iterator[str]:
        return (field.name for field in fields(self))  # type: ignore[arg-type]

    def __getitem__(self, key: str) -> Any:
        if key not in tuple(self):
            raise KeyError(key)
        return jsonable(getattr(self, key))

    def __len__(self) -> int:
        return sum(1 for _ in self)
