"""One cast of people for every test, and short ways to act as them."""

import io
import json
import re
import threading
from contextlib import contextmanager

import pytest
from django.db import connection
from django.test import Client
from django.urls import reverse
from PIL import Image

from characters.queries.ledger import balance
from characters.services.awards import award_xp
from characters.services.sheets import create_character
from chronicles.core.errors import Refused
from chronicles.models import Member, User
from chronicles.services.accounts import make_token
from chronicles.services.chronicles import create_chronicle
from rulebook.core.xp import hundredths, number
from tests.rulebook.sheets import creature
from web.common.merging import MergingForm


def account(username, **fields):
    return User.objects.named(username).first() or User.objects.create(username=username, **fields)


class Cast:
    """A chronicle with Ada (admin), Sam (storyteller), and Pia and Otto (players)."""

    def __init__(self, ruleset="lotn", **fields):
        fields = {"name": "Vienna by Night", "time_zone": "Europe/Vienna", **fields}
        ada = account("ada", may_create_chronicles=True)
        self.admin = create_chronicle(ada, ruleset=ruleset, **fields)
        self.storyteller = self.join("sam", "storyteller")
        self.player = self.join("pia")
        self.other = self.join("otto")

    @property
    def chronicle(self):
        self.admin.refresh_from_db()
        return self.admin.chronicle

    @property
    def rules(self):
        return self.chronicle.rules

    def join(self, username, role="player", **fields):
        user = account(username)
        return Member.objects.create(chronicle=self.chronicle, user=user, role=role, **fields)

    def creature(self, name, kind, clan="", player=None, xp=0, fields=None, **ratings):
        """Ratings are written as in `tests.rulebook.sheets`. Nobody opens their own sheet."""
        by = self.admin if player == self.storyteller else self.storyteller
        sheet = creature(kind, clan, self.rules, **ratings)
        made = create_character(by, sheet, name=name, player=player, **fields or {})
        if xp:
            self.award(made, xp, "To start with")
        return made

    def vampire(self, name, clan, player=None, **options):
        return self.creature(name, "vampire", clan, player, **options)

    def award(self, character, xp, reason="A good night", **options):
        return award_xp(self.storyteller, [character.pk], hundredths(xp), reason, **options)[0]

    def url(self, name, *args):
        return reverse(name, args=[self.admin.chronicle_id, *args])


def picture(size=(64, 80), format="PNG", colour="red", **options):
    Image.new("RGB", size, colour).save(out := io.BytesIO(), format, **options)
    return out.getvalue()


def xp_of(character):
    """Earned, spent, held and available."""
    found = balance(character)
    return tuple(number(x) for x in (found.earned, found.spent, found.held, found.available))


def unwrapped(html):
    """Without the templates' line breaks, so that a test may look for a phrase or a tag whole."""
    html = re.sub(r"\s*\n  \s*", "\0", html)
    return re.sub(r"(?<=>)\0|\0(?=<)", "", html).replace("\0", " ")


class PageClient(Client):
    def request(self, **request):
        response = super().request(**request)
        if (
            response.get("Content-Type", "").startswith("text/html")
            and "Content-Encoding" not in response
        ):
            response.text = unwrapped(response.text)
        return response


def signed_in(member):
    """A browser session, without the browser."""
    client = PageClient()
    client.force_login(getattr(member, "user", member))
    return client


def as_posted(form):
    """What a browser would send for a form that nobody has touched."""
    values = {field.name: field.value() for field in form}
    if isinstance(form, MergingForm):
        values["opened"] = form.stored
    return {name: x for name, x in values.items() if x is not None and x is not False}


class Api:
    """`Api(member).post("awards/", amount=5)`. Paths are under the chronicle unless absolute."""

    def __init__(self, member):
        user = getattr(member, "user", member)
        self.base = f"/api/v1/chronicles/{getattr(member, 'chronicle_id', '')}/"
        self.client = Client(headers={"Authorization": f"Token {make_token(user, 'tests').key}"})

    def send(self, method, path, /, key=None, **body):
        return self.client.generic(
            method,
            path if path.startswith("/") else self.base + path,
            json.dumps(body, default=lambda x: str(getattr(x, "pk", x))) if body else "",
            "application/json",
            headers={"Idempotency-Key": key} if key else None,
        )

    def get(self, path):
        return self.send("GET", path)

    def post(self, path, /, **body):
        return self.send("POST", path, **body)

    def patch(self, path, /, **body):
        return self.send("PATCH", path, **body)


def refusal_codes(response):
    assert response.status_code == 422, response.content
    return {refusal["code"] for refusal in response.json()["refusals"]}


@contextmanager
def refused(*codes):
    with pytest.raises(Refused) as caught:
        yield caught
    assert {refusal.code for refusal in caught.value.refusals} == set(codes)


def race(*acts):
    """Runs each act in a thread of its own, all at once. Returns results or exceptions."""
    start = threading.Barrier(len(acts))
    results = [None] * len(acts)

    def run(index, act):
        start.wait()
        try:
            results[index] = act()
        except Exception as error:
            results[index] = error
        finally:
            connection.close()

    threads = [threading.Thread(target=run, args=pair) for pair in enumerate(acts)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return results


def unguard_journal():
    """For planting tampering, and for Django's flush. The next migrate or flush guards it again."""
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            for verb in ("update", "delete", "replace"):
                cursor.execute(f"DROP TRIGGER IF EXISTS journal_no_{verb}")
        else:
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
            cursor.execute("DROP TRIGGER IF EXISTS journal_no_change ON characters_entry")
