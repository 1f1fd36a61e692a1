"""Speaks PMI-1 or PMI-2 on $PMI_FD: passes values through two barriers, and prints what it read."""

import os
import socket
import sys

version, mode = int(sys.argv[1]), sys.argv[2:]
rank, size = int(os.environ["PMI_RANK"]), int(os.environ["PMI_SIZE"])
wire = socket.socket(fileno=int(os.environ["PMI_FD"])).makefile("rw", newline="")


def ask_1(command, **fields):
    wire.write(" ".join(f"{k}={v}" for k, v in {"cmd": command, **fields}.items()) + "\n")
    wire.flush()
    head, _, value = wire.readline().rstrip("\n").partition(" value=")
    return dict(word.split("=") for word in head.split()) | {"value": value}


def ask_2(command, **fields):
    pairs = {"cmd": command, **fields}.items()
    body = "".join(f"{k}={str(v).replace(';', ';;')};" for k, v in pairs)
    wire.write(f"{len(body):<6}{body}")
    wire.flush()
    items = wire.read(int(wire.read(6))).replace(";;", "\0").split(";")[:-1]
    return dict(item.replace("\0", ";").split("=", 1) for item in items)


assert ask_1("init", pmi_version=version, pmi_subversion=0)["pmi_version"] == str(version)
if version == 1:
    ask, put, get, barrier, attribute = ask_1, "put", "get", "barrier_in", "get"
    assert ask("get", key="absent")["rc"] == "1"
else:
    ask, put, get, barrier, attribute = ask_2, "kvs-put", "kvs-get", "kvs-fence", "info-getjobattr"
    assert ask("fullinit")["rank"] == str(rank)
    assert ask(get, key="absent")["found"] == "FALSE"
    if os.environ["SLURM_LOCALID"] == "0":
        ask("info-putnodeattr", key="node", value=os.environ["SLURMD_NODENAME"])
    node = ask("info-getnodeattr", key="node", wait="TRUE")["value"]
    assert node == os.environ["SLURMD_NODENAME"]
assert ask("no-such-command")["rc"] == "1"

if mode == ["abort"] and rank == 1:
    ask("abort", exitcode=5)
read = []
for turn in range(2):
    assert ask(put, key=f"{turn}-{rank}", value=f"a;b={turn} {rank}")["rc"] == "0"
    assert ask(barrier)["rc"] == "0"
    read.append(ask(get, key=f"{turn}-{(rank + 1) % size}")["value"])
if rank == size - 1:
    print(*read, ask(attribute, key="PMI_process_mapping")["value"])
assert ask("finalize")["rc"] == "0"
