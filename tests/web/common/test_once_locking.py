"""A receipt is written with its change, and a file is read before either takes the lock."""

import re
import sqlite3
import threading
from contextlib import closing

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from PIL import Image

from characters.models import Character
from characters.services.games import schedule_game
from chronicles.models import Receipt
from chronicles.models.watched import Change
from exchange import formats
from exchange.services.importing import hold_for_preview
from story.queries.events import tonight
from tests.cast import Api, picture, race, signed_in
from web.common import once
from web.common.uploads import READING_FILES

ROSTER = b"Name,Clan\nAnna,Brujah\n"
pytestmark = pytest.mark.django_db(transaction=True)


def others_can_write():
    if connection.vendor != "sqlite":  # a transaction is given an id when it first writes or locks
        with connection.cursor() as cursor:
            cursor.execute("SELECT txid_current_if_assigned()")
            return cursor.fetchone() == (None,)
    with closing(sqlite3.connect(connection.settings_dict["NAME"], 0)) as other:
        try:
            other.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
    return True


@pytest.fixture
def watch(monkeypatch):
    """Notes whether others could write each time that a function has run."""

    def start(owner, name):
        real = getattr(owner, name)
        seen = []

        def watched(*args, **options):
            result = real(*args, **options)
            seen.append(others_can_write())
            return result

        monkeypatch.setattr(owner, name, watched)
        return seen

    return start


def test_the_receipt_is_kept_under_the_lock(cast, watch):
    kept = watch(once, "_keep")
    assert Api(cast.admin).post("characters/", key="k", name="Anna").status_code == 201
    assert kept == [False]


@pytest.mark.parametrize("dry_run", [True, False])
def test_an_import_is_read_without_the_lock(cast, watch, dry_run):
    read = watch(formats, "read")
    api = Api(cast.admin)
    for _tap in range(2):
        file = SimpleUploadedFile("roster.csv", ROSTER)
        body = {"file": file, "dry_run": dry_run}
        reply = api.client.post(api.base + "imports/", body, headers={"Idempotency-Key": "k"})
        assert reply.json()["new_characters"] == 1
    assert read == [True]
    assert Character.objects.count() == (not dry_run)


def test_simultaneous_twins_act_once(cast):
    twins = [Api(cast.admin), Api(cast.admin)]
    first, second = race(*(lambda x=x: x.post("characters/", key="k", name="Anna") for x in twins))
    assert (first.status_code, second.status_code, first.content) == (201, 201, second.content)
    assert Character.objects.count() == 1


@pytest.fixture(params=sorted(READING_FILES))
def upload(request, cast):
    """A function that sends one of the views its file, always under the same key."""
    admin = cast.admin
    kit = cast.vampire("Kit", "caitiff", cast.player)
    game = schedule_game(admin, "Elysium", tonight(admin))
    held = hold_for_preview(admin, "roster.csv", ROSTER)
    name = request.param
    ids, content, fields = {
        "change-portrait": ([kit.pk], picture(), {}),
        "visitor": ([game.pk], ROSTER, {"upload": "yes", "namesake": "on"}),
        "import-preview": ([held.pk], b"", {}),
        "api:characters-set-portrait": ([kit.pk], picture(), {}),
        "api:imports-list": ([], ROSTER, {}),
        "api:visitors-list": ([], ROSTER, {"game": game.pk, "namesake": True}),
    }[name]
    url = cast.url(name, *ids)
    if name == "import-preview":
        page = signed_in(admin).get(url).text
        fields = {"confirm": re.search(r'name="confirm" value="(\w+)"', page)[1]}

    def send(client):
        body = fields | {"file": SimpleUploadedFile("file", content), "once": "k"}
        headers = {"Idempotency-Key": "k"} if name.startswith("api:") else {}
        return client.post(url, body, headers=headers)

    return send


def test_twin_uploads_are_read_without_the_lock_and_act_once(cast, upload, monkeypatch):
    both = threading.Barrier(2, timeout=20)  # neither would get here if the other held the lock

    def together(real):
        def read(*args, **options):
            both.wait()
            return real(*args, **options)

        return read

    monkeypatch.setattr(formats, "read", together(formats.read))
    monkeypatch.setattr(Image, "open", together(Image.open))
    changes = Change.objects.count()
    twins = [signed_in(cast.admin), signed_in(cast.admin)]
    first, second = race(*(lambda x=x: upload(x) for x in twins))
    assert first.status_code in (200, 201, 302)
    assert (first.status_code, first.content) == (second.status_code, second.content)
    assert Change.objects.count() == changes + 1


def test_a_change_is_not_kept_without_its_receipt(cast, monkeypatch):
    monkeypatch.setattr(once, "_keep", lambda *args: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Api(cast.admin).post("characters/", key="k", name="Anna")
    assert (Character.objects.count(), Receipt.objects.count()) == (0, 0)
