"""Stores JSON with numpy arrays anywhere in it as one versioned safetensors file. Loading runs no code."""

import json
import math
import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import attrs
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from semsim.errors import SemsimError

State = dict[str, Any]
"""JSON data in which any value may be a numpy array."""

PackedStrings = NDArray[np.uint8]
"""Many strings as one array of UTF-8 lines, which loads far faster than JSON."""

DTYPES = {
    "BOOL": "?", "U8": "u1", "I8": "i1", "U16": "<u2", "I16": "<i2", "U32": "<u4", "I32": "<i4",
    "U64": "<u8", "I64": "<i8", "F16": "<f2", "F32": "<f4", "F64": "<f8",
}  # fmt: skip


@contextmanager
def atomic_write(path: Path, *, durable: bool = True) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` only once the block has written all of it.

    It keeps the ending of `path`, which selects compression. `durable` also guards against a power cut.
    """
    if path.exists() and not path.is_file() and not path.is_dir():  # a pipe or a device
        yield path
        return
    target = path.resolve()
    temporary = target.with_name(f".{secrets.token_hex(4)}.{path.name[-50:].lower()}")
    try:
        temporary.touch()
        mode = (target if target.exists() else temporary).stat().st_mode
        yield temporary
        if durable:
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
        temporary.chmod(mode)
        temporary.replace(target)
    except (OSError, SafetensorError) as error:
        raise SemsimError(f"cannot write {path}: {getattr(error, 'strerror', None) or error}") from error
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def created(path: Path) -> Iterator[BinaryIO]:
    """A file to write, compressed as its ending says. It appears only when whole."""
    from xopen import xopen  # opening a model needs no compressors

    with atomic_write(path) as temporary, xopen(temporary, "wb", threads=0) as stream:
        yield stream


def write_text(path: Path, text: str) -> None:
    with atomic_write(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


@attrs.frozen
class StoredFormat:
    name: str
    version: int

    def save(self, path: Path, state: State, *, durable: bool = True) -> None:
        arrays: dict[str, NDArray[Any]] = {}
        manifest = {"format": self.name, "version": self.version, "state": _set_aside(state, "", arrays)}
        with atomic_write(path, durable=durable) as temporary:
            save_file(arrays, temporary, metadata={"semsim": json.dumps(manifest, ensure_ascii=False)})

    def load(self, path: Path) -> State:
        """The arrays are memory-mapped; writing to them leaves the file as it is."""
        try:
            with safe_open(path, "numpy") as file:  # checks the declared sizes against the file
                manifest = json.loads((file.metadata() or {})["semsim"])
            if manifest["format"] != self.name:
                raise SemsimError(f"{path} holds a {manifest['format']}, not a {self.name}")
            if manifest["version"] > self.version:
                raise SemsimError(f"{path} was written by a newer semsim; upgrade to read it")
            return _put_back(manifest["state"], _map_arrays(path))
        except OSError as error:
            raise SemsimError(f"cannot read {path}: {error.strerror or error}") from error
        except (SafetensorError, KeyError, TypeError, ValueError, RecursionError) as error:
            raise SemsimError(f"{path} is damaged, or is not a semsim {self.name} ({error})") from error


def pack_strings(strings: Sequence[str]) -> PackedStrings:
    packed = "\n".join([*strings, ""]).encode()
    if packed.count(b"\n") != len(strings):
        broken = next(string for string in strings if "\n" in string)
        raise SemsimError(f"{broken!r} cannot be stored, because it holds a line break")
    return np.frombuffer(packed, np.uint8)


def unpack_strings(packed: PackedStrings) -> list[str]:
    return str(packed.data, "utf-8").split("\n")[:-1]


def _set_aside(value: Any, name: str, arrays: dict[str, NDArray[Any]]) -> Any:
    if isinstance(value, np.ndarray):
        name = name[1:] if name[1:] not in arrays else f"{name[1:]}#{len(arrays)}"
        arrays[name] = np.asarray(value, order="C")  # safetensors writes raw memory, ignoring strides
        return {"$array": name}
    if isinstance(value, Mapping):
        return {key: _set_aside(item, f"{name}.{key}", arrays) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_set_aside(item, f"{name}.{at}", arrays) for at, item in enumerate(value)]
    return value


def _put_back(value: Any, arrays: Mapping[str, NDArray[Any]]) -> Any:
    if isinstance(value, dict):
        if value.keys() == {"$array"}:
            return arrays[value["$array"]]
        return {key: _put_back(item, arrays) for key, item in value.items()}
    return [_put_back(item, arrays) for item in value] if isinstance(value, list) else value


def _map_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """safetensors' own numpy reader copies every array, so find them by the header's offsets."""
    content = np.asarray(np.memmap(path, np.uint8, "c"))
    start = 8 + int(content[:8].view("<u8")[0])
    header = json.loads(content[8:start].tobytes())
    del header["__metadata__"]
    return {
        name: np.frombuffer(
            content, DTYPES[entry["dtype"]], math.prod(entry["shape"]), start + entry["data_offsets"][0]
        ).reshape(entry["shape"])
        for name, entry in header.items()
    }
