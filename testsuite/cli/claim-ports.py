"""Prints the first of 64 free ports, and holds a claim on them until the given process ends."""

import errno
import os
import random
import select
import socket
import sys

BLOCK = 64


def claim(first):
    """Returns the socket that is the claim, or None if the block is not free."""
    token = socket.socket(socket.AF_UNIX)
    try:
        token.bind(f"\0spur-test-ports/{first}")
        for port in range(first, first + BLOCK):
            with socket.socket() as probe:
                probe.bind(("", port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return None
    return token


owner = os.pidfd_open(int(sys.argv[1]))
blocks = range(20000, 32000, BLOCK)  # below the ports that the kernel hands out
for first in random.sample(blocks, len(blocks)):
    if token := claim(first):
        print(first, flush=True)
        os.close(sys.stdout.fileno())
        select.select([owner], [], [])
        break
