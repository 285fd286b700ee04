"""Joins standard input and output to a loopback port. QEMU runs it for each guest connection."""

import os
import select
import socket
import sys
from contextlib import suppress


def relay(port: int) -> None:
    with socket.create_connection(("127.0.0.1", port)) as server:
        server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        destination_of = {0: server.fileno(), server.fileno(): 1}
        while True:
            source = select.select(list(destination_of), [], [])[0][0]
            data = os.read(source, 65_536)
            if not data:
                return
            while data:
                data = data[os.write(destination_of[source], data) :]


if __name__ == "__main__":
    with suppress(OSError):
        relay(int(sys.argv[1]))
