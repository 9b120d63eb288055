"""A push service and a browser's keys, on loopback, written from RFCs 8030, 8188, 8291 and 8292."""

import json
import os
import threading
import time
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.utils import encode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


def encoded(raw):
    return urlsafe_b64encode(raw).decode().rstrip("=")


def decoded(text):
    return urlsafe_b64decode(text + "==")


def public_key(point):
    return ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)


class Phone:
    def __init__(self, endpoint):
        self.endpoint = endpoint
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.point = self.key.public_key().public_bytes(
            Encoding.X962, PublicFormat.UncompressedPoint
        )
        self.auth = os.urandom(16)
        self.keys = {"p256dh": encoded(self.point), "auth": encoded(self.auth)}

    def decrypt(self, body):
        salt = body[:16]
        end_of_header = 21 + body[20]
        sender = body[21:end_of_header]
        shared = self.key.exchange(ec.ECDH(), public_key(sender))
        info = b"WebPush: info\0" + self.point + sender
        secret = HKDF(SHA256(), 32, self.auth, info).derive(shared)
        key = HKDF(SHA256(), 16, salt, b"Content-Encoding: aes128gcm\0").derive(secret)
        nonce = HKDF(SHA256(), 12, salt, b"Content-Encoding: nonce\0").derive(secret)
        padded = AESGCM(key).decrypt(nonce, body[end_of_header:], None)
        return json.loads(padded.rstrip(b"\0").removesuffix(b"\2"))


def vapid_claims(authorization, site_key):
    """Raises unless the site's key has signed them."""
    scheme, _space, rest = authorization.partition(" ")
    parts = dict(x.strip().split("=", 1) for x in rest.split(","))
    assert (scheme, parts["k"]) == ("vapid", site_key)
    signed, _dot, signature = parts["t"].rpartition(".")
    raw = decoded(signature)
    pair = encode_dss_signature(int.from_bytes(raw[:32]), int.from_bytes(raw[32:]))
    public_key(decoded(site_key)).verify(pair, signed.encode(), ec.ECDSA(SHA256()))
    claims = json.loads(decoded(signed.split(".")[1]))
    assert time.time() < claims["exp"] <= time.time() + 24 * 3600
    return claims


class Service(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, headers = self.server.replies.pop(0) if self.server.replies else (201, {})
        if "TTL" not in self.headers or self.headers["Content-Encoding"] != "aes128gcm":
            status = 400
        self.server.asked.append(self.path)
        if status == 201:
            self.server.taken.append((self.headers, body))
        self.send_response(status)
        for header in (headers | {"Content-Length": "0"}).items():
            self.send_header(*header)
        self.end_headers()

    def log_message(self, *args):
        pass


@contextmanager
def push_service():
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        server.origin = f"http://127.0.0.1:{server.server_port}"
        server.replies = []
        server.asked = []
        server.taken = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
