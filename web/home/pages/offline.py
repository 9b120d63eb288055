"""The page that a browser keeps for no signal: her own sheets, and a pack's screens."""

import json
from base64 import b64encode
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils import timezone
from django.views.decorators.csrf import ensure_csrf_cookie

from characters.queries import ledger
from characters.queries.layout import lay_out
from chronicles.core.links import to
from chronicles.models import Member, User
from conflicts.models import Effect
from conflicts.queries import board, options, phone
from conflicts.queries.pack.people import kinds_of_damage, trackers_of
from disciplines.queries.buyer import Buyer
from disciplines.queries.ties import ties_of
from story.queries import pack
from web.common.pages import show, signed_in
from web.home import offline_words

MAX_SHEETS = 10  # in each chronicle


def _for_scripts(member: Member, person: board.Person, received: list[str]) -> str:
    found = trackers_of(member, person) | {
        "id": str(person.character.pk),
        "name": person.character.name,
        "damage": kinds_of_damage(member.rules),
        "url": to(member, "api:night-records"),
        "received": received,
    }
    return json.dumps(found)


def _chronicle(member: Member) -> str:
    member.playing = True  # never saved: staff get what they would see as players, and no more
    received = pack.received(member)
    effects = list(Effect.objects.known_to(member).select_related("user", "target"))
    people = board.people(member, member.characters.active()[:MAX_SHEETS], effects).values()
    balances = ledger.balances([person.character for person in people])
    known_effect = [phone.known_effect(member, effect) for effect in effects]
    sheets: list[dict[str, Any]] = [
        {
            "character": (character := person.character),
            "person": person,
            "data": _for_scripts(member, person, received),
            "portrait": character.portrait and b64encode(character.portrait.image).decode(),
            "layout": lay_out(member.rules, character, state=person.state),
            "balance": balances[character.pk],
            "buyer": Buyer(member.rules, character),
            "ties": ties_of(member, character),
            "powers": [
                (power, member.rules.disciplines.get(power.discipline or ""), pool)
                for power, pool in options.powers(member.rules, character, person.state)
            ],
            "effects": [x for x in known_effect if character in (x.user, x.target)],
        }
        for person in people
    ]
    with timezone.override(member.chronicle.zone):
        return render_to_string("home/_offline_sheets.html", {"member": member, "sheets": sheets})


@ensure_csrf_cookie  # its records are sent with that
@signed_in
def copy(request: HttpRequest, user: User, account: UUID) -> HttpResponse:
    """The address names the account, so that a tab left open cannot keep the next person's."""
    if account != user.pk:
        raise Http404
    present = user.memberships.present().select_related("chronicle").order_by("created_at")
    desks = [(x, pack.reach(x)) for x in present if x.gets_a_pack]
    players = present.filter(characters__status="active").distinct()
    words = offline_words.for_anybody()
    if desks:
        words |= offline_words.for_a_pack()
    return show(
        request,
        "home/offline.html",
        chronicles=[_chronicle(x) for x in players],
        desks=desks,
        now=timezone.now(),
        words=json.dumps(words, ensure_ascii=False),
    )


def service_worker(request: HttpRequest) -> HttpResponse:
    """At the root, because a worker answers only for the addresses below its own."""
    script = (settings.ASSETS / "static" / "service-worker.js").read_bytes()
    return HttpResponse(script, content_type="text/javascript")
