"""A second implementation of the start of Spur's protocol, which can also get it wrong.

It talks only on loopback, where the test has started the other side.
"""

import base64
import contextlib
import hashlib
import hmac
import json
import os
import resource
import select
import signal
import socket
import ssl
import struct
import subprocess
import sys
import tempfile
import time

LOOPBACK = "127.0.0.1"
VERSION, REFUSAL, LARGEST_FRAME = 0xA1, 1, 32 << 20
SUBMIT, PING, HELLO, GREET = 100, 216, 300, 450
ROLES = ["user", "node", "controller"]


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def record(fields):
    """Encodes {tag: number, text or bytes}."""
    out = b""
    for tag, value in fields.items():
        if isinstance(value, int):
            out += varint(2 * tag) + varint(value)
        else:
            value = value.encode() if isinstance(value, str) else value
            out += varint(2 * tag + 1) + varint(len(value)) + value
    return out


def fields_of(body):
    def take():
        byte = body.pop(0)
        return byte if byte < 128 else byte & 127 | take() << 7

    body, fields = bytearray(body), {}
    while body:
        head, value = take(), take()
        if head & 1:
            value, body = body[:value].decode(errors="replace"), body[value:]
        fields[head >> 1] = value
    return fields


def header(message, size):
    return struct.pack(">BBHI", VERSION, 0, message, size)


class Connection:
    """TLS with RFC 9266's exporter value, which Python lacks, worked out from the key log."""

    def __init__(self, plain, context, **options):
        with tempfile.NamedTemporaryFile("r") as log:
            context.keylog_filename = log.name
            self.tls = context.wrap_socket(plain, **options)
            exporter = next(line for line in log if line.startswith("EXPORTER"))
        secret = bytes.fromhex(exporter.split()[2])
        digest = hashlib.sha384 if len(secret) == 48 else hashlib.sha256

        def expand(key, label, size):
            label, empty = b"tls13 " + label, digest().digest()
            info = struct.pack(">HB", size, len(label)) + label + bytes([len(empty)]) + empty
            return hmac.digest(key, info + b"\1", digest)[:size]

        derived = expand(secret, b"EXPORTER-Channel-Binding", len(secret))
        self.binding = expand(derived, b"exporter", 32).hex()
        self.input = self.tls.makefile("rb")

    def send(self, message, fields):
        body = record(fields)
        self.tls.sendall(header(message, len(body)) + body)

    def receive(self):
        head = self.input.read(8)
        if not head:
            sys.exit("hung up")
        _, flags, _, size = struct.unpack(">BBHI", head)
        fields = fields_of(self.input.read(size))
        if flags & REFUSAL:
            sys.exit(f"refused: {fields[2]}")
        return fields

    def ask(self, message, fields):
        self.send(message, fields)
        return self.receive()

    def credential(self, role, *options):
        return munge("munge", f"spur {role} {self.binding}", *options)

    def greet(self, role, credential):
        return self.ask(GREET, {1: ROLES.index(role), 2: "auth/munge", 3: credential})


def munge(program, text, *options):
    command = [program, "--socket", os.environ["MUNGE_SOCKET"], *options]
    return subprocess.run(command, input=text, text=True, capture_output=True).stdout


def connect(port, newest=ssl.TLSVersion.TLSv1_3):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    context.maximum_version = newest
    return Connection(socket.create_connection((LOOPBACK, port)), context)


def admitted(port, role="user"):
    connection = connect(port)
    connection.answer = connection.greet(role, connection.credential(role))
    return connection


def listen(port, address=LOOPBACK):
    listener = socket.create_server((address, port))
    print("ready", flush=True)
    return listener


def stay():
    print("ready", flush=True)
    signal.pause()


COMMANDS = {}


def command(function):
    COMMANDS[function.__name__.replace("_", "-")] = function


# Callers


@command
def honest(port, role="user"):
    """Prints whether the answer is bound to the connection, and whom it claims to be from."""
    connection = admitted(port, role)
    purpose = munge("unmunge", connection.answer[3], "--metadata=/dev/null")
    print(purpose.replace(connection.binding, "BINDING"))


@command
def old_tls(port):
    try:
        connect(port, ssl.TLSVersion.TLSv1_2)
    except ssl.SSLError as error:
        sys.exit(error.reason)


@command
def no_greeting(port):
    connect(port).ask(PING, {})


@command
def no_credential(port):
    connect(port).greet("user", "")


@command
def endless_greeting(port):
    connection = connect(port)
    with contextlib.suppress(OSError):
        connection.tls.sendall(header(GREET, LARGEST_FRAME) + bytes(20000))
        connection.receive()
    sys.exit("hung up")


@command
def relayed(port):
    """Presents on one connection what was made for another."""
    first = connect(port)
    connect(port).greet("user", first.credential("user"))


@command
def replayed(port):
    first = connect(port)
    credential = first.credential("user")
    first.greet("user", credential)
    connect(port).greet("user", credential)


@command
def expired(port):
    connection = connect(port)
    credential = connection.credential("user", "--ttl=1")
    expiry = int(time.time()) + 1
    # munged reads a clock that can be a tick behind this one.
    while int(time.time() - 0.1) <= expiry:
        time.sleep(0.1)
    connection.greet("user", credential)


@command
def wrong_role(port):
    connection = connect(port)
    connection.greet("node", connection.credential("user"))


@command
def hello(port):
    admitted(port).ask(HELLO, {1: record({1: "n1"}), 2: 1})


@command
def submit_as(port, user):
    admitted(port).ask(SUBMIT, {4: record({1: int(user)}), 5: b"", 6: 1, 7: "#!/bin/sh\n"})


@command
def request(port, message):
    admitted(port).ask(int(message), {})


# Crowds, which stay until they are killed


@command
def crowd(port, count, hexadecimal=""):
    """Connections that send some bytes, or none."""
    held = []
    for _ in range(int(count)):
        held.append(socket.create_connection((LOOPBACK, port)))
        with contextlib.suppress(OSError):
            held[-1].sendall(bytes.fromhex(hexadecimal))
    stay()


@command
def hoard(port, count, mebibytes):
    """Connections that are admitted, and then send part of the largest request."""
    held = []
    for _ in range(int(count)):
        held.append(admitted(port))
        with contextlib.suppress(OSError):
            held[-1].tls.sendall(header(SUBMIT, LARGEST_FRAME) + bytes(int(mebibytes) << 20))
    stay()


# Servers


@command
def impostor(port, certificate, manner, role="controller", address=LOOPBACK):
    """Answers with its `own` credential, the caller's `reflected`, or `none`."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate + ".pem", certificate + ".key")
    context.num_tickets = 0
    listener = listen(port, address)
    while True:
        with contextlib.suppress(OSError, SystemExit):
            connection = Connection(listener.accept()[0], context, server_side=True)
            call = connection.receive()
            print("heard a credential", flush=True)
            answers = {"own": connection.credential(role), "reflected": call[3], "none": ""}
            connection.send(GREET, {1: ROLES.index(role), 3: answers[manner]})
            connection.receive()
            print("heard a request", flush=True)


def pass_on(client, server, turns=None):
    """Copies until either hangs up, or else returns what opens the turn after the given ones."""
    speaker = None
    while True:
        ready = select.select([client, server], [], [])[0][0]
        if not (data := ready.recv(1 << 16)):
            return None
        if turns is not None and ready is not speaker and (turns := turns - 1) < 0:
            return data
        speaker = ready
        (server if ready is client else client).sendall(data)


@command
def lossy(port, target, manner):
    """A network that loses the first `reply`, or delivers the first `request` after the second."""
    listener, address = listen(port), (LOOPBACK, int(target))
    first = socket.create_connection(address)
    with listener.accept()[0] as client:
        # TLS takes two turns and the greeting two more.
        held = pass_on(client, first, 5 if manner == "reply" else 4)
    pass_on(listener.accept()[0], socket.create_connection(address))
    if manner == "request":
        first.sendall(held)
        first.recv(1)
    print("done", flush=True)


# Tokens


@command
def token(key_file, algorithm, claims):
    def encode(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    header = json.dumps({"alg": algorithm, "typ": "JWT"})
    text = encode(header.encode()) + b"." + encode(claims.encode())
    digest = {"HS512": "sha512", "none": None}.get(algorithm, "sha256")
    with open(key_file, "rb") as key:
        signature = encode(hmac.digest(key.read(), text, digest)) if digest else b""
    print((text + b"." + signature).decode())


if __name__ == "__main__":
    name, first, *rest = sys.argv[1:]
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    COMMANDS[name](int(first) if first.isdigit() else first, *rest)
