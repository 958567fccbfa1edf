"""What has changed between two filled recipes, in words."""

import reprlib
from collections.abc import Collection, Iterator, Mapping
from typing import Any

_SHORT = reprlib.Repr()
_SHORT.maxstring, _SHORT.maxlevel = 200, 2


def differences(old: Any, new: Any, ignored: Collection[str], place: str = "") -> Iterator[str]:
    """Keys that `new` alone has do not count: they are options that a component gained since."""
    if isinstance(old, Mapping) and isinstance(new, Mapping) and old.keys() & new.keys():
        for key in old:
            if key not in ignored:
                yield from differences(old[key], new.get(key), ignored, f"{place}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from differences(before, after, ignored, f"{place}.{at}")
    elif old != new:
        yield f"{place[1:]} was {_SHORT.repr(old)} and is now {_SHORT.repr(new)}"
