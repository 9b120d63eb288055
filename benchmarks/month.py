"""One month of a coterie, played through the services, and copied for other months and coteries."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from typing import Any
from uuid import UUID, uuid4

from django.apps import apps
from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from characters.models import Character, Entry, News
from characters.services import games
from chronicles.core import bulk
from chronicles.models import Member
from chronicles.models.watched import Change
from conflicts.models import Deed
from conflicts.queries.lineup import Side
from conflicts.services import (
    activations,
    attention,
    challenges,
    clashes,
    conditions,
    night,
    scenes,
    trackers,
)
from disciplines.services import actions, casework, drinks, periods
from rulebook.play.clash import Basis
from story.models import Delivery
from story.services import boons, events, notices, plots
from tests.disciplines.downtime import player_of, scheme

REGULARS = 7  # of a coterie come to the game
PROSE = "I follow the Sheriff for three nights, and note each house that he enters. " * 3
Coterie = Sequence[Character]
Row = tuple[type[Model], dict[str, Any]]


def _announce(staff: Member, coterie: Coterie) -> None:
    now = timezone.now()
    periods.open_period(staff, "Downtime", now, now + timedelta(20))
    games.schedule_game(staff, "Elysium", timezone.localdate(now, staff.chronicle.zone), 300)
    notices.write_notice(staff, {"characters": [x.pk for x in coterie]}, text=PROSE)
    plots.add_note(staff, plots.create_plot(staff, name="A plot", state="resolved"), PROSE)


def _game_night(staff: Member, coterie: Coterie) -> None:
    """The first of the coterie, who must know Compel, takes part in everything."""
    hero, second, third, *_rest = coterie
    game = staff.chronicle.games.get()
    for character in coterie[:REGULARS]:
        events.reply_to_game(player_of(character), game, "yes")
        games.check_in(staff, game, character)
    scene = scenes.start_scene(staff, "The salon", coterie[:REGULARS])
    attention.record_attention(staff, scene, second, hero, "gaze")
    activations.use_power(staff, hero, "compel", [second], scene=scene, rouse_failures=0)
    challenges.settle_challenge(staff, hero, third, attack="brawl", throw="loss", scene=scene)
    trackers.wound(staff, second, 1, "normal")
    conditions.add_condition(staff, hero, "prone")
    sides = [Side(hero, "compel", aware=True), Side(third, basis=Basis(dots=2))]
    clashes.settle_clash(staff, clashes.call_clash(staff, sides, wait=True), winner=hero)
    scenes.end_scene(staff, scene)
    events.write_report(player_of(hero), game, PROSE)


def _downtime(staff: Member, coterie: Coterie) -> None:
    hero, second, third, *_rest = coterie
    for character in coterie[:5]:
        action = scheme(character, PROSE)
        if character == hero:
            casework.comment(staff, action, "Whom do you send?")
            casework.mark_thread_read(player_of(hero), action)
        actions.answer_action(staff, action, PROSE)
    drinks.log_drink(staff, second, third)
    boons.move_boon(staff, boons.record_boon(staff, hero, second, "minor", "A favour"), "repay")
    notices.write_notice(staff, {"characters": [hero.pk, third.pk]}, text=PROSE, truth="A lie.")


def _end_night(staff: Member, coterie: Coterie) -> None:
    night.end_night(staff)


def _everything() -> Iterator[Row]:
    for model in apps.get_models(include_auto_created=True):
        if model is not Change and model._meta.app_label not in ("auth", "contenttypes"):
            for values in model._base_manager.values():
                yield model, values


def _key(row: Row) -> tuple[type[Model], object]:
    model, values = row
    return model, values[model._meta.pk.attname]


def _ids(coterie: Coterie) -> list[Any]:
    return [x.pk for x in coterie] + [x.player_id for x in coterie]


class Month:
    """The rows that a month writes. Playing it leaves the database as it was."""

    STEPS: tuple[tuple[Callable[[Member, Coterie], None], bool], ...] = (
        # Each with whether it happens once for the whole club.
        (_announce, True),
        (_game_night, False),
        (_downtime, False),
        (_end_night, True),
    )

    def __init__(self, staff: Member, coterie: Coterie) -> None:
        self.people = _ids(coterie)
        self.numbers = Counter[object]()  # the last of the night's log, and of each journal
        step_of = {_key(row): -1 for row in _everything()}
        with transaction.atomic():
            for step, (play, _once) in enumerate(self.STEPS):
                play(staff, coterie)
                step_of = {_key(row): step for row in _everything()} | step_of
            News.objects.update(read_at=timezone.now(), due_at=None)
            Delivery.objects.update(read_at=timezone.now())
            written = sorted(_everything(), key=lambda row: row[1].get("number", 0))
            transaction.set_rollback(True)
        self.of_club: list[Row] = []
        self.of_coterie: list[Row] = []
        self.last: list[Row] = []
        for row in written:
            if (step := step_of[_key(row)]) < 0:
                continue
            is_personal = any(x in self.people for x in row[1].values())
            if is_personal or not self.STEPS[step][1]:
                self.of_coterie.append(row)
            else:
                (self.last if step else self.of_club).append(row)

    def copy(self, later: timedelta, coteries: Sequence[Coterie]) -> None:
        """Writes it again, so much later, for each of these coteries."""
        shared = self._new_ids([*self.of_club, *self.last])
        rows = self._copies(self.of_club, shared, later)
        for coterie in coteries:
            people = dict(zip(self.people, _ids(coterie), strict=True))
            ids = shared | people | self._new_ids(self.of_coterie)
            rows += self._copies(self.of_coterie, ids, later)
        rows += self._copies(self.last, shared, later)
        tables = defaultdict(list)
        for model, values in rows:
            tables[model].append(values)
        for model, table in tables.items():
            bulk.insert(model, table)

    def _new_ids(self, rows: list[Row]) -> dict[Any, UUID | None]:
        return {x["id"]: uuid4() for _model, x in rows if isinstance(x["id"], UUID)}

    def _copies(self, rows: list[Row], ids: dict[Any, Any], later: timedelta) -> list[Row]:
        copies = []
        for model, values in rows:
            copy = values | {"id": ids.get(values["id"])}  # the database gives out other ids
            for name, value in values.items():
                if isinstance(value, UUID):
                    copy[name] = ids.get(value, value)
                elif isinstance(value, date):
                    copy[name] = value + later
            if model in (Deed, Entry):
                copy["number"] = self.next_number(copy.get("character_id"))
            if model is Entry and "game" in values["facts"]:
                copy["facts"] = values["facts"] | {"game": str(ids[UUID(values["facts"]["game"])])}
            copies.append((model, copy))
        return copies

    def next_number(self, character_id: UUID | None) -> int:
        """In her journal, or with None in the night's log."""
        self.numbers[character_id] += 1
        return self.numbers[character_id]
