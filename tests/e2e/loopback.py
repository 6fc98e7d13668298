"""Ports, certificates, requests and small servers on 127.0.0.1."""

import socket
import ssl
import subprocess
import threading
import urllib.error
import urllib.request

from harness import DEADLINE


def free_port():
    """For programs that cannot be asked for port 0."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def self_signed(folder, name, host="IP:127.0.0.1"):
    """Makes a certificate, and returns its path and its key's."""
    certificate, key = folder / f"{name}.pem", folder / f"{name}.key"
    words = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    flags = ["-addext", f"subjectAltName={host}", "-keyout", key, "-out", certificate]
    subprocess.run([*words.split(), *flags], check=True, capture_output=True)
    return certificate, key


def open_url(url, headers=None, ca_file=None, **options):
    """The response, past any proxy of this machine. A status of 400 or more raises HTTPError."""
    trust = ssl.create_default_context(cafile=ca_file) if ca_file else None
    direct = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust)
    )
    request = urllib.request.Request(url, headers=headers or {}, **options)
    return direct.open(request, timeout=DEADLINE)


def read_url(url, headers=None, ca_file=None):
    with open_url(url, headers, ca_file) as response:
        return response.read().decode()


def answer_of(url, headers=None, ca_file=None, **options):
    """The status, the headers and the body, whatever the status is."""
    try:
        response = open_url(url, headers, ca_file, **options)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read().decode()


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


class Background:
    """Runs a server of `socketserver` in a thread, until its `with` block is left."""

    def __init__(self, server):
        self._server, self.port = server, server.server_address[1]
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
