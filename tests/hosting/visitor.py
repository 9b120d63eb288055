"""Somebody at a real server's pages, who does what their scripts would."""

import re
import time
from contextlib import suppress

import pytest
import requests

from tests.hosting.conftest import PASSWORD


class Visitor:
    def __init__(self, url):
        self.url = url
        self.web = requests.Session()
        self.web.trust_env = False
        self.web.headers["Connection"] = "close"

    def get(self, path):
        return self.web.get(self.url + path, timeout=120)

    def post(self, path, files=None, **fields):
        fields["csrfmiddlewaretoken"] = self.web.cookies["csrftoken"]
        reply = self.web.post(self.url + path, fields, files=files, timeout=120)
        assert reply.ok, reply.text
        return reply

    def after_restart(self, waiting):
        run, then = re.search(r'data-run="(\w+)".* data-then="(.+?)"', waiting.text).groups()
        for _ in range(3000):
            with suppress(requests.ConnectionError):
                if self.get("/site/run/").text != run:
                    return self.get(then.removeprefix(self.url))
            time.sleep(0.1)
        pytest.fail("The server did not come back.")

    def begin(self, first_link):
        self.get(first_link)
        self.post(first_link, username="ada", password=PASSWORD)

    def sign_in(self):
        self.get("/sign-in/")
        return self.post("/sign-in/", username="ada", password=PASSWORD)

    def found(self, name):
        """Returns the address of the new chronicle's API."""
        fields = {"name": name, "ruleset": "lotn", "time_zone": "UTC"}
        headers = {"X-CSRFToken": self.web.cookies["csrftoken"]}
        made = self.web.post(f"{self.url}/api/v1/chronicles/", json=fields, headers=headers)
        return f"/api/v1/chronicles/{made.json()['id']}/"

    def chronicles(self):
        return sorted(x["name"] for x in self.get("/api/v1/chronicles/").json()["results"])

    def backup_page(self, occasion):
        return re.search(rf'/site/backups/{occasion}-[^/"]+/', self.get("/site/backups/").text)[0]

    def restore(self, occasion):
        waiting = self.post(self.backup_page(occasion), password=PASSWORD, restore="yes")
        return self.after_restart(waiting)
