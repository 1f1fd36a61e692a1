"""Values on their way to and from C."""

import math
import os
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Any, TypeAlias

from ._native import ffi, lib

Text: TypeAlias = str | os.PathLike[str]


def c_text(text: Text) -> Any:
    data = os.fsencode(text)
    if b"\0" in data:
        raise ValueError("embedded null byte")
    return ffi.new("char[]", data)


def text_of(pointer: Any) -> str | None:
    """Bytes that are not text become surrogates, as in a file name."""
    return (os.fsdecode(ffi.string(pointer)) or None) if pointer else None


def time_of(seconds: int) -> datetime | None:
    return datetime.fromtimestamp(seconds, UTC) if seconds else None


def node_state_of(state: int) -> str:
    words = ffi.new("void *[]", [lib.slurm_node_state_string_complete(state)])
    if not words[0]:
        raise MemoryError
    try:
        return os.fsdecode(ffi.string(ffi.cast("char *", words[0])))
    finally:
        lib.slurm_xfree(words)


def in_range(name: str, number: int, least: int, limit: int) -> int:
    """The numbers from the limit up have special meanings in C, such as "not set"."""
    if not least <= number < limit:
        raise ValueError(f"{name} must be from {least} to {limit - 1}, not {number}")
    return number


def minutes_of(limit: timedelta) -> int:
    return in_range(
        "a time limit in minutes",
        math.ceil(limit / timedelta(minutes=1)),
        1,
        lib.MAX_VAL,
    )


class Struct:
    """A C struct, and the memory that its members point to, which cffi would not keep."""

    def __init__(self, type_name: str) -> None:
        self.c = ffi.new(f"{type_name} *")
        self._kept: list[Any] = []

    def _keep(self, memory: Any) -> Any:
        self._kept.append(memory)
        return memory

    def set_text(self, member: str, text: Text | None) -> None:
        if text is not None:
            setattr(self.c, member, self._keep(c_text(text)))

    def set_texts(self, member: str, count: str, texts: Iterable[Text]) -> None:
        self._set_array(member, count, "char *[]", [self._keep(c_text(text)) for text in texts])

    def set_numbers(self, member: str, count: str, numbers: Iterable[int]) -> None:
        self._set_array(member, count, "uint32_t[]", list(numbers))

    def _set_array(self, member: str, count: str, c_type: str, items: list[Any]) -> None:
        setattr(self.c, member, self._keep(ffi.new(c_type, items)))
        setattr(self.c, count, len(items))


def job_description() -> Struct:
    description = Struct("job_desc_msg_t")
    lib.slurm_init_job_desc_msg(description.c)
    return description
