"""Phones and boards at a convention. Locust runs this in an environment of its own."""

import json
import os
import random
import re
import time
import uuid
from pathlib import Path

import gevent
from gevent.event import Event
from locust import FastHttpUser, events, task

FOLDER = Path(os.environ["SENESCHAL_HOME"])
PLAN = json.loads((FOLDER / "plan.json").read_text())
RESULT = {"times": [], "errors": [], "accepted": [], "stale": []}
SCREENS = len(PLAN["screens"])
ARRIVED = []
WAITING = set()
BEGUN = Event()
OVER = Event()
CHECKED = 0.1  # the share of screens that are compared with a fresh page at the end


@events.test_start.add_listener
def keep_time(environment, **facts):
    def convention():
        BEGUN.wait()
        (FOLDER / "begun").touch()
        gevent.sleep(PLAN["seconds"])
        OVER.set()
        gevent.sleep(15)  # for the last answers, and the checks
        environment.runner.quit()

    gevent.spawn(convention)


@events.request.add_listener
def record(request_type, name, response_time, response, exception, **facts):
    if exception:
        RESULT["errors"].append(f"{response.status_code} {response.content or exception}"[:200])
    if BEGUN.is_set() and name != "check":
        kind = "redraw" if response.status_code == 200 else "poll"
        RESULT["times"].append(("action" if request_type == "POST" else kind, response_time))


@events.quitting.add_listener
def save(**facts):
    RESULT["errors"] += ["No answer by the end"] * len(WAITING)
    (FOLDER / "result.json").write_text(json.dumps(RESULT))


@events.user_error.add_listener
def give_up(exception, **facts):
    RESULT["errors"].append(f"The benchmark itself failed: {exception!r}")
    save()
    os._exit(1)  # or Locust would start the task again, and carry on


def every(seconds):
    """Like a page's timer: by the clock, and skipping a turn that a slow answer has overrun."""
    start = time.monotonic()
    while not OVER.is_set():
        WAITING.add(gevent.getcurrent())
        yield
        WAITING.remove(gevent.getcurrent())
        gevent.sleep(seconds - (time.monotonic() - start) % seconds)


class Screen(FastHttpUser):
    """A phone, or a storyteller's board."""

    @task
    def watch(self):
        screen = PLAN["screens"].pop()
        path = screen["path"]
        headers = {"Cookie": screen["cookie"]}
        seen = ""
        # Locust starts its users in batches, but phones do not poll in step.
        gevent.sleep(random.uniform(0, 1.8))
        for _turn in every(1.8):
            reply = self.client.get(path + seen, headers=headers, allow_redirects=False)
            if reply.status_code == 200:
                if not seen:
                    ARRIVED.append(path)
                if len(ARRIVED) == SCREENS:
                    BEGUN.set()
                seen = re.search(r"\?seen=\w+", reply.text)[0]
                headers["HX-Request"] = "true"
            elif reply.status_code in range(300, 400):  # Locust reports the other failures
                RESULT["errors"].append(f"{reply.status_code} from a poll")
        if random.random() < CHECKED:
            gevent.sleep(random.uniform(7, 11))
            polled = self.client.get(path + seen, headers=headers, name="check")
            fresh = self.client.get(path, headers={"Cookie": screen["cookie"]}, name="check")
            RESULT["stale"].append(polled.status_code == 204 and seen not in fresh.text)
        gevent.sleep(60)


class Storyteller(FastHttpUser):
    """Each acts once a second. One who gets no answer tries again, under the same key."""

    fixed_count = PLAN["rate"]

    @task
    def act(self):
        BEGUN.wait()
        gevent.sleep(random.random())
        for _turn in every(1):
            kind, path, body = PLAN["actions"].pop()
            headers = {"Authorization": PLAN["token"], "Idempotency-Key": str(uuid.uuid4())}
            for _try in range(3):
                status = self.client.post(path, json=body, headers=headers).status_code
                if status not in (0, 502, 503):
                    break
            if status in (200, 201):
                RESULT["accepted"].append(kind)
        gevent.sleep(60)
