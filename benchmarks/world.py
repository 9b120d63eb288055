"""Large chronicles. Rows are written in bulk, and the audit then vouches for them."""

from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import cache
from random import Random
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from characters.models import Character, Entry, Hold, Kind
from chronicles.models import Member, Role, User
from chronicles.services.accounts import ensure_founder
from chronicles.services.chronicles import create_chronicle
from demo.sheets import best_pick, deal_sheet
from disciplines.models import Period, Request
from disciplines.services.periods import open_period
from rulebook.character.sheet import BLANK, Sheet
from rulebook.core.words import fold
from rulebook.learning.checks import bought
from rulebook.learning.prices import Purchase, terms
from rulebook.rulesets.rules import load

CLANS = ("ventrue", "brujah", "toreador", "nosferatu", "malkavian", "gangrel")
# 20 ledger entries each
AWARDS = 12
PURCHASES = 8


@dataclass
class World:
    admin: Member
    characters: list[Character]


def request_for(character: Character, purchase: Purchase, number: int, period: Period) -> Request:
    priced = terms(period.chronicle.rules, character.sheet, purchase)
    return Request(
        chronicle=period.chronicle,
        character=character,
        by_id=character.player_id or "",
        number=number,
        period=period,
        trait=purchase.trait,
        power=purchase.power,
        facts=asdict(priced),
        actions=priced.actions,
        resonance=priced.resonance,
    )


@cache
def dealt(ruleset: str, seed: int) -> Sheet:
    return deal_sheet(Random(seed), load(ruleset), "vampire", CLANS[seed % len(CLANS)])


def _life(admin: Member, n: int, past: Period, now: Period, dice: Random) -> list[Any]:
    """A player, their character and its history. One in ten has a request waiting."""
    rules = admin.rules
    name = f"{admin.chronicle}-{n}"
    user = User(username=name, handle=name, password="!")
    player = Member(chronicle=admin.chronicle, user=user, role=Role.PLAYER)
    seed = n % 200  # dealing a whole sheet is slow, so they repeat
    sheet = dealt(admin.chronicle.ruleset, seed)
    name = f"{dice.choice(('Anna', 'Bela', 'Cora', 'Dario', 'Edith'))} of Ward {n}"
    character = Character(
        chronicle=admin.chronicle, player=player, name=name, folded_name=fold(name), listed=True
    )
    character.creature = "vampire"
    character.clan = sheet.clan
    character.traits = sheet.traits
    entries = [entry_for(admin, character, Kind.OPENING, "Made", changes=BLANK.changes_to(sheet))]
    entries += [
        entry_for(admin, character, Kind.AWARD, f"Game {game}", xp=1000, facts={"cap": None})
        for game in range(AWARDS)
    ]
    own = rules.clans[sheet.clan].disciplines
    rows = []
    traits = [f"discipline:{x}" for x in own] + [f"skill:{x}" for x in rules.ruleset.skill_slugs]
    for number, trait in enumerate(traits[:PURCHASES], 1):
        sheet = character.sheet
        purchase = Purchase(trait)
        if purchase.kind == "discipline":
            purchase = Purchase(trait, best_pick(rules, sheet, purchase.slug))
        request = request_for(character, purchase, number, past)
        character.traits = bought(rules, sheet, purchase).traits
        paid = {"xp": -request.terms.cost, "facts": {"terms": request.facts}}
        changes = sheet.changes_to(character.sheet)
        label = request.label(rules)
        entries.append(entry_for(admin, character, Kind.PURCHASE, label, changes=changes, **paid))
        request.status = "approved"
        request.entry = entries[-1]
        request.decided_by = admin
        request.decided_at = past.closes_at
        rows.append(request)
    if n % 10 == 0:
        dot = Purchase(f"discipline:{own[2]}", best_pick(rules, character.sheet, own[2]))
        request = request_for(character, dot, PURCHASES + 1, now)
        request.hold = Hold(character=character, xp=request.terms.cost)
        rows += [request.hold, request]
    for number, entry in enumerate(entries, 1):
        entry.number = number
        entry.effective_at = past.opens_at + timedelta(weeks=number)
    return [user, player, character, *entries, *rows]


def entry_for(admin: Member, character: Character, kind: str, reason: str, **fields: Any) -> Entry:
    """Unsaved, since the whole world is written in bulk."""
    origin = {"chronicle": admin.chronicle, "player": character.player, "by": admin}
    return Entry(character=character, kind=kind, reason=reason, **origin, **fields)


def analyse() -> None:
    """As PostgreSQL would by itself, within a minute of so many new rows."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")


@transaction.atomic
def build(size: int) -> World:
    admin = create_chronicle(
        ensure_founder("admin"), name=f"c{size}", ruleset="lotn", time_zone="Europe/Vienna"
    )
    today = timezone.now()
    dice = Random(size)
    characters = []
    past = open_period(admin, "Last year", today - timedelta(365), today - timedelta(30))
    now = open_period(admin, "This month", today - timedelta(1), today + timedelta(20))
    for start in range(0, size, 500):
        numbers = range(start, min(start + 500, size))
        rows = [row for n in numbers for row in _life(admin, n, past, now, dice)]
        for model in (User, Member, Character, Entry, Hold, Request):
            model.objects.bulk_create([x for x in rows if type(x) is model], batch_size=500)
        characters += [x for x in rows if isinstance(x, Character)]
    analyse()
    return World(admin, characters)
