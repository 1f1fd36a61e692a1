"""Builds spur._native against the Spur that pkg-config finds."""

import shlex
import subprocess
from pathlib import Path

from cffi import FFI

HEADERS = "#include <slurm/spur.h>\n#include <slurm/spur_compat.h>\n"


def flags(kind: str) -> list[str]:
    found = subprocess.run(
        ["pkg-config", kind, "spur"], stdout=subprocess.PIPE, text=True, check=False
    )
    if found.returncode != 0:
        raise SystemExit("install Spur first, and put its lib/pkgconfig on PKG_CONFIG_PATH")
    return shlex.split(found.stdout)


ffi = FFI()
ffi.cdef(Path(__file__).with_name("native.cdef").read_text())
ffi.set_source(
    "spur._native",
    HEADERS,
    extra_compile_args=flags("--cflags"),
    extra_link_args=flags("--libs"),
)
