"""Runs a command that gives a shell, on a terminal of its own, and prints what the shell saw."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import sys
import termios

outer, inner = pty.openpty()


def resize(rows, columns):
    fcntl.ioctl(outer, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))


def ask(keys, pattern):
    """Types the keys, and returns the first group of what then appears."""
    seen = b""
    os.write(outer, keys.encode())
    while not (match := re.search(pattern.encode(), seen)):
        if not select.select([outer], [], [], 30)[0]:
            sys.exit(f"no {pattern} in {seen}")
        seen += os.read(outer, 4096)
    return match.group(1).decode()


resize(24, 80)
modes = termios.tcgetattr(inner)
command = subprocess.Popen(
    sys.argv[1:],
    stdin=inner,
    stdout=inner,
    stderr=inner,
    start_new_session=True,
    preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
)

print(ask("echo \\<$(stty size)\\>\n", r"<(\d+ \d+)>"))
resize(50, 132)
await_resize = "until [ \"$(stty size)\" != '24 80' ]; do :; done"
print(ask(await_resize + "; echo \\<$(stty size)\\>\n", r"<(\d+ \d+)>"))
trap = 'trap "echo inter\\rupted; exit" INT'
ask(f"sh -c '{trap}; echo re\\ady; while :; do sleep .1; done'\n", "(ready)")
print(ask("\x03", "(interrupted)"))
os.write(outer, b"exit 7\n")
print("status", command.wait(30))
print("restored" if termios.tcgetattr(inner) == modes else "left raw")
