"""A proxy on loopback that can cut a connection just before or just after a COMMIT."""

import contextlib
import select
import socket
import socketserver
import threading

from loopback import Background


class Cutter(Background):
    """Passes connections on to `target`, a (host, port) or a socket's path. It may be changed."""

    def __init__(self, target=None):
        self.target, self.cuts = target, 0
        self._lock, self._order = threading.Lock(), None
        cutter = self

        class Handler(socketserver.BaseRequestHandler):
            def handle(self):
                with contextlib.suppress(OSError):
                    cutter._pass_on(self.request)

        class Listener(socketserver.ThreadingTCPServer):
            daemon_threads, request_queue_size = True, 128

        super().__init__(Listener(("127.0.0.1", 0), Handler))

    def cut_next(self, statement, committed, just_before=lambda: None):
        """Cuts the next transaction that holds `statement`, with its COMMIT done or not sent."""
        self._order = (statement, committed, just_before)

    def _take_order(self, transaction):
        with self._lock:
            order = self._order
            if not order or order[0] not in transaction:
                return None
            self._order = None
            return order

    def _cut(self, callee, commit, committed, just_before):
        try:
            if committed:
                callee.sendall(commit)
                callee.recv(1)
        finally:
            just_before()
            self.cuts += 1

    def _pass_on(self, caller):
        family = socket.AF_UNIX if isinstance(self.target, str) else socket.AF_INET
        caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with socket.socket(family) as callee:
            callee.connect(self.target)
            transaction = b""
            while True:
                source = select.select([caller, callee], [], [])[0][0]
                if not (data := source.recv(1 << 16)):
                    return
                if source is callee:
                    caller.sendall(data)
                    continue
                transaction += data
                if b"COMMIT\0" in data:
                    if order := self._take_order(transaction):
                        return self._cut(callee, data, *order[1:])
                    transaction = b""
                callee.sendall(data)
