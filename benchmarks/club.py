"""The world of tests/access/, in the midst of a club that has played for years."""

import pickle
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from random import Random

import time_machine
from django.conf import settings
from django.core.management import call_command
from django.db import connection, connections, transaction
from django.db.models import Count
from django.utils import timezone

from benchmarks.month import REGULARS, Month
from benchmarks.world import dealt, entry_for, request_for
from characters.models import Character, Entry, Kind, News, Status
from characters.services.inbox import forget_old_news
from chronicles.models import Member, Role, User
from disciplines.models import Period, Request
from rulebook.character.sheet import BLANK
from rulebook.core.words import fold
from rulebook.learning.checks import bought
from rulebook.learning.prices import Purchase
from story.services import groups, indexing
from tests.access.table import World
from tests.disciplines.downtime import buy, scheme

MONTH = timedelta(days=30)
COTERIE = 10
SHEETS = 30  # dealing one is slow, so they repeat
BUYS_EVERY = 6  # months
RETIRED_A_YEAR = 0.05  # of the club's size
NAMES = ("Anna", "Bela", "Cora", "Dario", "Edith", "Lucja", "Nadia", "Viktor")


def people(world: World, count: int, status: str) -> list[Character]:
    """Each with a player of her own, and her opening sheet."""
    dice = Random(count)
    chronicle = world.chronicle
    rows = []
    for n in range(count):
        user = User(username=f"{status}-{n}", handle=f"{status}-{n}", password="!")
        player = Member(chronicle=chronicle, user=user, role=Role.PLAYER)
        if status == Status.RETIRED:
            player.left_at = timezone.now()
        sheet = dealt(chronicle.ruleset, n % SHEETS)
        name = f"{dice.choice(NAMES)} of {'Ward' if status == Status.ACTIVE else 'Crypt'} {n}"
        character = Character(
            chronicle=chronicle,
            player=player,
            name=name,
            folded_name=fold(name),
            status=status,
            listed=True,
            creature="vampire",
            clan=sheet.clan,
            traits=sheet.traits,
        )
        changes = BLANK.changes_to(sheet)
        opening = entry_for(world.admin, character, Kind.OPENING, "Made", changes=changes, number=1)
        rows += [user, player, character, opening]
    for model in (User, Member, Character, Entry):
        model.objects.bulk_create([x for x in rows if type(x) is model], batch_size=500)
    characters = [x for x in rows if isinstance(x, Character)]
    indexing.add(characters)
    return characters


def _buy_skills(world: World, month: Month, buyers: Sequence[Character], number: int) -> None:
    """Each buys a dot of her worst Skill, but not of those that the tables of access buy."""
    staff = world.storyteller
    rules = staff.rules
    period = staff.chronicle.periods.first()
    skills = [f"skill:{x}" for x in rules.ruleset.skill_slugs if x not in ("brawl", "melee")]
    at = period.closes_at
    requests = []
    for character in buyers:
        sheet = character.sheet
        purchase = Purchase(min(skills, key=lambda x: sheet.traits.get(x, 0)))
        request = request_for(character, purchase, number, period)
        character.traits = bought(rules, sheet, purchase).traits
        request.entry = entry_for(
            staff,
            character,
            Kind.PURCHASE,
            request.label(rules),
            number=month.next_number(character.pk),
            xp=-request.terms.cost,
            changes=sheet.changes_to(character.sheet),
            facts={"terms": request.facts},
            created_at=at,
            effective_at=at,
        )
        request.status = "approved"
        request.decided_by = staff
        request.created_at = at
        request.decided_at = at
        requests.append(request)
    Entry.objects.bulk_create([x.entry for x in requests], batch_size=500)
    Request.objects.bulk_create(requests, batch_size=500)


def _leave_work_waiting(world: World, coteries: Sequence[Sequence[Character]]) -> None:
    with time_machine.travel(Period.objects.first().opens_at + timedelta(days=1)):
        for coterie in coteries:
            buy(coterie[1], "merit:secret", name="A hidden haven")
            scheme(coterie[-1])
    News.objects.update(due_at=None)


@transaction.atomic
def found_club(size: int, years: int) -> World:
    months = 12 * years
    with time_machine.travel(timezone.now() - months * MONTH):
        world = World()
        people(world, round(size * years * RETIRED_A_YEAR), Status.RETIRED)
        cast = [world.hero, *people(world, size - 1, Status.ACTIVE)]
        coteries = [cast[n : n + COTERIE] for n in range(0, size, COTERIE)]
        for n, coterie in enumerate(coteries):
            members = [x.pk for x in coterie]
            groups.create_group(world.admin, name=f"Coterie {n}", kind="coterie", members=members)
        month = Month(world.storyteller, coteries[0])
    month.numbers.update(dict(Entry.objects.values_list("character").annotate(Count("pk"))))
    regulars = [x for coterie in coteries for x in coterie[:REGULARS]]
    for n in range(months):
        month.copy(n * MONTH, coteries)
        forget_old_news()  # as the server does
        if (n + 1) % BUYS_EVERY == 0:
            _buy_skills(world, month, regulars, (n + 1) // BUYS_EVERY)
    Character.objects.bulk_update(cast, ["traits"], batch_size=500)
    _leave_work_waiting(world, coteries)
    return world


@dataclass
class Club:
    """It is built once, in `folder`. Whatever is timed gets a copy, in `home`."""

    size: int
    years: int
    folder: Path

    def __post_init__(self) -> None:
        self.kept = self.folder / f"club-{self.size}-{self.years}.sqlite3"
        self.home = settings.HOME / self.kept.stem
        self.home.mkdir()
        self.file = self.home / "seneschal.sqlite3"
        self.connection = connection.copy()

    def __str__(self) -> str:
        return f"{self.size} characters"

    def use(self) -> None:
        """From now on, Django's one database is this club's."""
        connections["default"] = self.connection

    def _open(self, file: Path) -> None:
        self.connection.close()
        self.connection.settings_dict["NAME"] = file
        self.use()

    def build(self) -> None:
        """Or brings the one that is there up to date."""
        cast_list = self.kept.with_suffix(".pickle")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._open(self.kept)
        call_command("migrate", verbosity=0)
        if not cast_list.exists():
            self.connection.cursor().execute("PRAGMA cache_size = -1000000")  # a gigabyte
            world = found_club(self.size, self.years)
            cast_list.write_bytes(
                pickle.dumps({k: (type(x), x.pk) for k, x in vars(world).items()})
            )
        self.connection.close()

    def start_over(self) -> World:
        self._open(self.file)
        shutil.copyfile(self.kept, self.file)
        world = World.__new__(World)
        for name, (model, pk) in pickle.loads(
            self.kept.with_suffix(".pickle").read_bytes()
        ).items():
            setattr(world, name, model.objects.get(pk=pk))
        return world
