"""The site behind a slow line, inside the test's transaction, so that a tap can be rolled back."""

import threading
import time
from contextlib import contextmanager
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, connections, transaction

POST_DELAY = 0.2


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


class Quiet(WSGIRequestHandler):
    def log_message(self, *args):
        pass


class SlowSite:
    def __init__(self):
        self.app = get_wsgi_application()
        self.connection = connections["default"]
        self.turn = threading.Lock()
        self.answering = False
        self.delay = None  # of every request, in seconds

    def __call__(self, environ, start_response):
        if self.delay is None:
            time.sleep(POST_DELAY if environ["REQUEST_METHOD"] == "POST" else 0)
        elif not environ["PATH_INFO"].startswith("/static/"):
            time.sleep(self.delay)
        with self.turn:
            if not self.answering:  # a straggler from the page before
                start_response("204 No Content", [])
                return []
            connections["default"] = self.connection
            for signal in (request_started, request_finished):  # the test client connects it anew
                signal.disconnect(close_old_connections)
            response = self.app(environ, start_response)
            try:
                return list(response)
            finally:
                response.close()

    @contextmanager
    def undone(self):
        with transaction.atomic():
            self.answering = True
            try:
                yield
            finally:
                with self.turn:
                    self.answering = False
            transaction.set_rollback(True)


@contextmanager
def slow_site():
    site = SlowSite()
    site.connection.inc_thread_sharing()
    with make_server("127.0.0.1", 0, site, Server, Quiet) as server:
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
            site.connection.dec_thread_sharing()
            for signal in (request_started, request_finished):
                signal.connect(close_old_connections)
