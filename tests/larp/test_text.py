"""What people type stays text, wherever it is shown."""

import re
from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin

import pytest
from django.apps import apps
from django.db import models
from django.utils.html import escape

from characters.models import Character
from characters.queries.story import LISTS
from chronicles.models import LogLine
from chronicles.services.catalogue import add_listing, correct_listing
from conflicts.models import Effect
from disciplines.models import Draft
from tests.access.test_every_url import TABLES
from tests.access.tour import Tour, is_page, undone
from tests.cast import unguard_journal

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]
# Columns that hold a slug, a code or the like. Any other text column gets a script.
NOT_TYPED = re.compile(
    "password|handle|digest|keys?|fingerprint|code|slug|time_zone|format|folded_name|creature|clan|"
    "declared_clan|words|all_words|thread|collapse|number|discord_id|(browser_)?language|"
    "chosen_discipline|discipline|trait|power|resonance|duration|tracker|damage_kind"
)
OURS = ("chronicles", "characters", "disciplines", "conflicts", "story", "exchange")
TYPED = [
    field
    for app in OURS
    for model in apps.get_app_config(app).get_models()
    for field in model._meta.fields
    if isinstance(field, models.CharField | models.TextField)
    and not (field.choices or NOT_TYPED.fullmatch(field.name))
]
LABELS = [*map(str, TYPED), "names", "details", "signs", "titles", "catalogue", "typed", *LISTS]
NOT_SHOWN = {
    "typed",
    "conflicts.Deed.what",  # a page shows the deed's text
    "chronicles.Acceptance.text",  # it is only compared with today's conduct
    # Keys and addresses for other servers.
    *(f"chronicles.Device.{x}" for x in ("auth", "p256dh", "site")),
    *(f"chronicles.Message.{x}" for x in ("address", "body", "unsubscribe")),
    *(f"chronicles.PushKey.{x}" for x in ("private", "public")),
    "chronicles.SignInLink.address",
    "chronicles.User.confirmed_email",
    "story.Phone.device",  # a random id
    "chronicles.Pairing.device",  # only a device that is being paired sees it
}


def script(label):
    return f"\"'><script>x{LABELS.index(label)}%s{{0}}</script>"


def faults_in(html):
    """The script as markup, its quotes bare, or either escaped twice."""
    found = re.finditer(r"<script>x\d|[\"']{2}(>|&gt;)(<|&lt;)script|&amp;lt;script", html, re.I)
    return {html[max(x.start() - 60, 0) : x.end() + 20] for x in found}


def plant(world):
    unguard_journal()
    own = dict.fromkeys(("name", "notes", "summary"), script("catalogue"))
    add_listing(world.admin, "clans", {"slug": "ours", **own})
    add_listing(world.admin, "terms", {"slug": "ours", **own})
    correct_listing(world.admin, "terms", "hunger", {"summary": own["summary"]})
    add_listing(world.admin, "disciplines", {"slug": "ours", **own})
    add_listing(world.admin, "powers", {"slug": "ours", "discipline": "ours", "level": 1, **own})
    lines = {"prerequisites": [script("catalogue")], "figures": script("catalogue")}
    for kind in ("merit", "predator_type", "sphere"):
        add_listing(world.admin, "traits", {"slug": "also-ours", "kind": kind, **own, **lines})
    Effect.objects.update(out_of_body=True)  # so that the board says where the body lies
    LogLine.objects.create(chronicle=world.chronicle, by=world.chronicle.members.create())
    for character in Character.objects.all():
        character.traits |= {"merit:ours": 1, "discipline:ours": 1, "power:ours": 1}
        character.names = {"merit:ours": script("names")}
        character.details = {script("details"): script("details")}
        character.signs = [script("signs")]
        character.titles = [script("titles")]
        for part in LISTS:
            setattr(character, part, [script(part)])
        character.save()
    for field in TYPED:
        rows = field.model.objects.all()
        for n, pk in enumerate(rows.values_list("pk", flat=True) if field.unique else ()):
            rows.filter(pk=pk).update(**{field.name: f"{script(str(field))}{n}"})
        if not field.unique:
            rows.update(**{field.name: script(str(field))})
    Draft.objects.update(typed=urlencode({"name": script("disciplines.Draft.typed")}))  # a form


def test_a_script_in_every_text_column_is_shown_as_text(db, settings):
    settings.SENDS_MAIL = True
    faults = set()
    shown = set()
    for table in TABLES:
        with undone():
            tour = Tour(table)
            plant(tour.world)
            for row, who, reply in tour.pages():
                faults |= {f"{row.name} as {who}: {x}" for x in faults_in(reply.text)}
                shown |= {label for label in LABELS if escape(script(label)) in reply.text}
    assert not faults, "\n".join(sorted(faults))
    assert set(LABELS) - shown == NOT_SHOWN


class Forms(HTMLParser):
    """The forms of a page, with a script in each box that takes text."""

    def __init__(self, html):
        super().__init__()
        self.found = []
        self.select = None
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        if tag == "form":
            self.found.append((attrs.get("method", "get"), attrs.get("action", ""), {}))
        if not self.found:
            return
        fields = self.found[-1][2]
        name = attrs.get("name")
        kind = attrs.get("type", "text")
        if tag == "select":
            self.select = name
        elif tag == "option" and self.select:
            if "selected" in attrs or not fields.get(self.select):
                fields[self.select] = attrs.get("value", "")
        elif name and (
            tag == "textarea" or (tag == "input" and kind in ("text", "search", "email"))
        ):
            fields[name] = script("typed")
        elif name and ("checked" in attrs or (kind != "checkbox" and name not in fields)):
            fields[name] = attrs.get("value") or ""


@pytest.mark.parametrize("table", sorted(set(TABLES) - {"manual"}))  # which has no form
def test_a_script_typed_into_every_form_comes_back_as_text(db, table, settings):
    settings.SENDS_MAIL = True
    tour = Tour(table)
    faults = set()
    sent = set()
    echoed = 0
    for row, who, page in tour.pages():
        for method, action, fields in Forms(page.text).found:
            url = urljoin(page.wsgi_request.get_full_path(), action)
            form = (who, re.sub(r"[-\da-f]{36}", "", url), *fields)
            if script("typed") not in fields.values() or form in sent:
                continue
            sent.add(form)
            with undone():
                if method == "get":
                    reply = tour.be(who).get(url, fields, follow=True)
                else:
                    kind = "application/x-www-form-urlencoded"
                    reply = tour.be(who).post(url, urlencode(fields), kind, follow=True)
            if is_page(reply):
                faults |= {f"{row.name} as {who}: {x}" for x in faults_in(reply.text)}
                echoed += escape(script("typed")) in reply.text
    assert not faults, "\n".join(sorted(faults))
    assert echoed


def test_the_search_for_faults_finds_them():
    typed = script("typed")
    assert not faults_in(f'<p title="{escape(typed)}">{escape(typed)}</p>')
    for wrong in (typed, typed.replace("<", "&lt;"), escape(escape(typed))):
        assert faults_in(f"<p>{wrong}</p>")
