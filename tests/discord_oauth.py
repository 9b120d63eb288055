"""Discord's authorization code grant and `users/@me` on loopback, as its docs describe them."""

import json
import secrets
import threading
from base64 import b64encode
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

CLIENT_ID = "100000000000000001"
CLIENT_SECRET = "the-clubs-secret"


class Discord(ThreadingHTTPServer):
    def __init__(self, redirect_uri):
        super().__init__(("127.0.0.1", 0), Handler)
        self.redirect_uri = redirect_uri
        self.user = {"id": "200000000000000002", "username": "nightowl", "discriminator": "0"}
        self.consents = True
        self.is_down = False
        self.codes = {}
        self.tokens = {}

    def authorize(self, url):
        """Where the consent page sends the browser."""
        asked = dict(parse_qsl(urlsplit(url).query))
        state = asked.pop("state")
        assert asked == {
            "response_type": "code",
            "client_id": CLIENT_ID,
            "scope": "identify",
            "redirect_uri": self.redirect_uri,
        }
        answer = {"error": "access_denied"}
        if self.consents:
            answer = {"code": secrets.token_hex()}
            self.codes[answer["code"]] = dict(self.user)
        return f"{self.redirect_uri}?{urlencode(answer | {'state': state})}"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_GET(self):
        if self.path.startswith("/oauth2/authorize?"):
            return self.answer(302, {}, Location=self.server.authorize(self.path))
        user = self.server.tokens.get(self.headers["Authorization"])
        if self.path == "/api/v10/users/@me" and user:
            return self.answer(200, user)
        return self.answer(401, {"message": "401: Unauthorized", "code": 0})

    def do_POST(self):
        sent = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        basic = b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        is_form = self.headers.get_content_type() == "application/x-www-form-urlencoded"
        if self.server.is_down:
            return self.answer(502, "Bad gateway")
        if self.path != "/api/v10/oauth2/token" or not is_form:
            return self.answer(400, {"error": "invalid_request"})
        if self.headers["Authorization"] != f"Basic {basic}":
            return self.answer(401, {"error": "invalid_client"})
        user = self.server.codes.pop(sent.pop("code"), None)
        grant = {"grant_type": "authorization_code", "redirect_uri": self.server.redirect_uri}
        if not user or sent != grant:
            return self.answer(400, {"error": "invalid_grant"})
        token = secrets.token_hex()
        self.server.tokens[f"Bearer {token}"] = user
        granted = {"token_type": "Bearer", "expires_in": 604800, "scope": "identify"}
        return self.answer(200, granted | {"access_token": token, "refresh_token": "unused"})


@contextmanager
def discord_for(settings, site):
    with Discord(f"{site}/sign-in/discord/return/") as server:
        base = f"http://127.0.0.1:{server.server_port}"
        settings.PUBLIC_URL = site
        settings.DISCORD_API = f"{base}/api/v10"
        settings.DISCORD_CONSENT_PAGE = f"{base}/oauth2/authorize"
        settings.DISCORD_CLIENT_ID = CLIENT_ID
        settings.DISCORD_CLIENT_SECRET = CLIENT_SECRET
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
