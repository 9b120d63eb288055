"""A whole night with no signal, on real phones' browsers, comes to what it does online."""

import shutil
import time
from contextlib import ExitStack
from random import Random

import pytest
from django.conf import settings
from django.utils import timezone
from playwright.sync_api import sync_playwright

from characters.services import games
from conflicts.models import Activation, Challenge, Clash, Condition, Deed, Effect
from conflicts.queries.lineup import Side
from conflicts.services import activations, challenges, clashes, conditions, deeds, trackers
from story.models import Boon, PhoneRecord
from story.services import boons, door
from tests.browser.basement import Handset, Line, chromium, firefox, webkit
from tests.browser.engines import eventually
from tests.cast import Cast, xp_of
from tests.larp.processes import Server, running, suites_database
from tests.larp.test_proxy import ONE_SERVER, SITE, caddy

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only, pytest.mark.django_db(transaction=True)]

SOURCE = ("*/__init__.py", "templates/base.html", "static/send.js", "docs/api.md")
HAS_THE_NEXT_PACK = """kept.packOf(location.pathname.split("/")[2])
    .then((pack) => pack?.headers.get("X-Reach").startsWith("next-"))"""


class Club(Cast):
    """Each job is given as the taps that record it, and as what those would have done online."""

    def __init__(self, size):
        super().__init__()
        self.staff = [self.storyteller, self.admin, self.join("dora", door=True)]
        self.game = games.schedule_game(self.storyteller, "Court", timezone.localdate(), 200)
        ratings = {"stamina": 5, "resolve": 3, "composure": 3, "presence": ["awe"]}
        self.kindred = [
            self.vampire(
                f"Kin {n:02}", "toreador", self.join(f"p{n}"), strength=1 + n % 4, **ratings
            )
            for n in range(size)
        ]

    def find(self, character):
        return [f"?{character.name}", character.name]

    def person(self, character):
        return ["Characters", *self.find(character)]

    def check_in(self, by, one, _other):
        taps = ["The door", f"?{one.name}", "Check in"]
        return taps, lambda: door.welcome(by, self.game, one)

    def paid(self, by, one, _other):
        return ["The door", f"?{one.name}", "Paid?"], lambda: door.tick_paid(by, self.game, one)

    def wound(self, by, one, _other):
        return [*self.person(one), "Aggravated"], lambda: trackers.wound(by, one, 1, "aggravated")

    def spend(self, by, one, _other):
        taps = [*self.person(one), "Willpower −1"]
        return taps, lambda: trackers.step_tracker(by, one, "willpower", -1)

    def condition(self, by, one, _other):
        return [*self.person(one), "Prone"], lambda: conditions.add_condition(by, one, "prone")

    def attack(self, by, one, other):
        taps = [*self.person(one), "Brawl", *self.find(other), "Won"]
        return taps, lambda: challenges.settle_challenge(
            by, one, other, attack="brawl", throw="win"
        )

    def power(self, by, one, _other):
        taps = [*self.person(one), "Awe", "rouse_failures=1", "It worked"]
        return taps, lambda: activations.use_power(by, one, "awe", succeeded=True, rouse_failures=1)

    def clash(self, by, one, other):
        taps = [*self.person(one), "Clash of Wills", *self.find(other), f"{other.name} won"]
        sides = [Side(one, "awe"), Side(other, "awe")]
        return taps, lambda: clashes.call_clash(by, sides, winner=other)

    def boon(self, by, one, other):
        taps = ["A boon", *self.find(one), *self.find(other), "Minor"]
        return taps, lambda: boons.record_boon(by, other, one, "minor")

    def note(self, by, one, _other):
        text = f"{one.name} left early"
        return ["A note", f"?{text}", "Save the note"], lambda: deeds.note(by, f"Note: {text}")

    def night(self, length):
        """Each entry is whose phone, the taps, and the act online. Two phones check many in."""
        dice = Random(length)
        at_the_door = [(2, self.check_in), (2, self.paid), (0, self.check_in)]
        jobs = [self.wound, self.wound, self.spend, self.condition, self.attack]
        jobs += [self.power, self.clash, self.boon, self.note]
        plan = []
        for one in self.kindred:
            hers = [*at_the_door, *((dice.randrange(2), job) for job in dice.sample(jobs, 7))]
            plan += [(phone, job, one) for phone, job in hers]
        dice.shuffle(plan)
        after = dict(zip(self.kindred, [*self.kindred[1:], self.kindred[0]], strict=True))
        return [(phone, *job(self.staff[phone], one, after[one])) for phone, job, one in plan]

    def result(self):
        def rows(model, *fields, **conditions):
            found = model.objects.filter(**conditions or {"chronicle": self.chronicle})
            return sorted(found.values_list(*fields))

        for character in self.kindred:
            character.refresh_from_db()
        hers = {"character__chronicle": self.chronicle}
        return {
            "sheets": [(x.name, x.status, x.trackers, xp_of(x)) for x in self.kindred],
            "fees": self.game.fees.count(),
            "conditions": rows(Condition, "character__name", "slug", ended_at=None, **hers),
            "effects": rows(Effect, "user__name", "power", "ended_how"),
            "powers": rows(Activation, "character__name", "power", "succeeded"),
            "attacks": rows(Challenge, "character__name", "target__name", "succeeded", "damage"),
            "clashes": Clash.objects.filter(chronicle=self.chronicle).count(),
            "boons": rows(Boon, "debtor__name", "creditor__name", "level", "status"),
            "notes": rows(Deed, "text", chronicle=self.chronicle, text__endswith="left early"),
        }


def upgrade(server, folder):
    """To a release whose scripts and styles have new addresses, and whose packs are a new form."""
    for package in {x.parent for pattern in SOURCE for x in settings.ASSETS.glob(pattern)}:
        shutil.copytree(package, folder / package.name, ignore=shutil.ignore_patterns("browser"))
    shutil.copy(settings.ASSETS / "manage.py", folder)
    for file in (*folder.glob("static/**/*.js"), *folder.glob("static/*.css")):
        file.write_text(file.read_text().replace("\n", " \n"))
    pack = folder / "story" / "queries" / "pack.py"
    pack.write_text(pack.read_text().replace('FORMAT = "', 'FORMAT = "next-'))
    server.kill()
    server.source = folder
    server.start().wait()


def until_sent(phone):
    deadline = time.monotonic() + 120
    while phone.browser.run("document.getElementById('waiting-count').textContent") != "Waiting: 0":
        assert time.monotonic() < deadline, phone.browser.run("document.body.innerText")
        time.sleep(0.2)


@pytest.mark.parametrize(
    ("engine", "length", "order", "is_upgraded"),
    [
        (chromium, 200, (0, 1, 2), True),
        (chromium, 60, (2, 1, 0), False),
        (firefox, 30, (1, 2, 0), False),
        (webkit, 30, (2, 0, 1), False),
    ],
)
def test_a_night_with_no_signal_comes_to_the_same_as_online(
    tmp_path, engine, length, order, is_upgraded
):
    club = Club(length // 10)
    night = club.night(length)
    assert len(night) == length
    folders = {name: tmp_path / str(name) for name in ("server", "caddy", "next", 0, 1, 2)}
    for folder in folders.values():
        folder.mkdir()
    with ExitStack() as stack:
        server = Server(folders["server"], suites_database(), SENESCHAL_URL=SITE)
        stack.enter_context(running(server))
        site = stack.enter_context(caddy(ONE_SERVER, [server], folders["caddy"]))
        playwright = stack.enter_context(sync_playwright())
        phones = []
        for place, member in enumerate(club.staff):
            line = stack.enter_context(Line(site.https).serving())
            browser = stack.enter_context(
                engine(playwright, folders[place], line.server_address[1])
            )
            path = club.url("tonight") if member.is_storyteller else club.url("door", club.game.pk)
            phones.append(Handset(member, browser, line, path))
        for phone in phones:
            phone.get_ready()
            phone.go_downstairs()

        for place, (whose, taps, _online) in enumerate(night):
            if place == length // 2:
                for phone in phones:
                    phone.restart()
            phones[whose].tap(taps)
        assert not PhoneRecord.objects.exists()

        for whose in order:
            phones[whose].come_back()
            until_sent(phones[whose])
            if is_upgraded and whose == order[0]:
                upgrade(server, folders["next"])
        assert sum(x.line.dropped for x in phones) >= 2
        if is_upgraded:  # her next page brings the new release's copy and pack
            last = phones[order[-1]]
            last.line.drops = False
            last.fetch_pack()
            eventually(lambda: last.browser.run(HAS_THE_NEXT_PACK))
            last.go_downstairs()
            last.shows("#screen", "Checked in: 20")

    outcomes = list(PhoneRecord.objects.values_list("outcome", "reason"))
    assert outcomes == [("applied", "")] * length
    online = Club(length // 10)
    for _whose, _taps, act in online.night(length):
        act()
    wanted = online.result()
    for subject, rows in club.result().items():
        assert rows == wanted[subject], subject
