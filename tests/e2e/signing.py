"""JSON Web Tokens, signed and checked by the openssl program."""

import base64
import json
import subprocess


def encode(data):
    raw = data if isinstance(data, bytes) else json.dumps(data).encode()
    return base64.urlsafe_b64encode(raw).rstrip(b"=").decode()


def decode(text):
    return base64.urlsafe_b64decode(text + "==")


def _openssl(*words, stdin=None):
    return subprocess.run(["openssl", *words], input=stdin, capture_output=True, check=True).stdout


class Key:
    """An RSA key, in the form that GitHub gives an App."""

    def __init__(self, folder, name, bits=2048):
        self.name, self.path = name, folder / f"{name}.pem"
        _openssl("genrsa", "-traditional", "-out", self.path, str(bits))

    def public_pem(self):
        return _openssl("rsa", "-in", self.path, "-pubout")

    def jwk(self):
        modulus = _openssl("rsa", "-in", self.path, "-noout", "-modulus").decode().split("=")[1]
        return {"kty": "RSA", "kid": self.name, "n": encode(bytes.fromhex(modulus)), "e": "AQAB"}

    def _signature(self, text):
        return encode(_openssl("dgst", "-sha256", "-sign", self.path, stdin=text.encode()))

    def sign(self, claims, **header):
        text = (
            f"{encode({'typ': 'JWT', 'alg': 'RS256', 'kid': self.name} | header)}.{encode(claims)}"
        )
        return f"{text}.{self._signature(text)}"

    def claims_of(self, token):
        """None unless this key signed the token. RS256 gives one signature for a text."""
        text, _, signature = token.rpartition(".")
        if signature != self._signature(text):
            return None
        return json.loads(decode(text.split(".")[1]))
