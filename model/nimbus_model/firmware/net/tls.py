"""What TLS costs and checks. The model encrypts nothing."""

from nimbus_model.board.board import Board
from nimbus_model.board.heap import Block, Heap
from nimbus_model.board.network import Certificate, Socket
from nimbus_model.firmware.net.stream import Deadline

_FULL_RECORD = 16_384


class TlsError(Exception):
    def __init__(self, out_of_memory: bool) -> None:
        self.out_of_memory = out_of_memory


class TlsStream:
    def __init__(self, tls: "Tls", socket: Socket) -> None:
        self._tls, self._socket = tls, socket
        self.is_readable, self.read, self.write = socket.is_readable, socket.read, socket.write
        self.blocks: list[Block] = []
        self._objects = tls.board.internal.allocate(tls.board.profile.tls_stream_objects)
        tls.open_sessions += 1

    def close(self) -> None:
        while self.blocks:
            self._tls.heap.release(self.blocks.pop())
        if objects := self._objects:
            self._objects = None
            self._tls.board.internal.release(objects)
        self._tls.note_closed()
        self._socket.close()


class Tls:
    def __init__(self, board: Board, memory: str) -> None:
        self.board = board
        self.heap: Heap = board.psram if memory == "psram" and board.psram.total else board.internal
        self.open_sessions = 0

    def start(self, socket: Socket, host: str, ca_pem: str, deadline: Deadline) -> TlsStream:
        stream = TlsStream(self, socket)
        if not self._allocate(stream):
            problem = "out of memory (-0x7F00), mbedTLS returned -0x7F00"
        elif not ca_pem or not socket.server.certificate:
            problem = "handshake failed, mbedTLS returned -0x7680"
        elif not socket.server.answers_handshake:
            self.board.kernel.sleep_ms(deadline.left_ms)
            problem = "handshake failed, mbedTLS returned -0x6800"
        elif socket.server.certificate != Certificate(host, ca_pem):
            problem = "certificate not trusted, mbedTLS returned -0x2700"
        else:
            self.heap.release(stream.blocks.pop())
            self.board.kernel.spend_us(self.board.profile.tls_handshake_us)
            heap = self.board.internal
            figures = f"sessions={self.open_sessions} heap={heap.free} largest={heap.largest_block}"
            self.board.log("I", "tls", f"{host}: open, {figures}")
            return stream
        self.board.log("E", "tls", f"{host}: {problem}")
        stream.close()
        raise TlsError(problem.startswith("out of memory"))

    def note_closed(self) -> None:
        self.open_sessions -= 1
        self.board.log("I", "tls", f"closed, sessions={self.open_sessions}")

    def _allocate(self, stream: TlsStream) -> bool:
        profile = self.board.profile
        # The record buffers need one block each. The rest is many small objects. As in mbedTLS,
        # the parsed authority comes before the buffers.
        overhead = profile.tls_record_buffer - _FULL_RECORD
        sizes = [profile.tls_record_buffer, profile.tls_send_buffer + overhead]
        for size in (profile.tls_session_state, *sizes, profile.tls_handshake_state):
            block = self.heap.allocate(size)
            if not block:
                return False
            stream.blocks.append(block)
        return True
