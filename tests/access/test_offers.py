"""Pages speak in words, and lead only where their reader may go."""

import ast
import re
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from django.conf import settings
from django.urls import resolve

from chronicles.models import Duty
from conflicts.services.status import set_status
from rulebook.core.rule_names import rule_names
from rulebook.learning.audit.checks import CHECKS, finding_names
from rulebook.rulesets.rules import RULESETS, load
from tests.access.helpers import helpers
from tests.access.offers import Offers
from tests.access.table import World
from tests.access.test_every_url import TABLES, all_slow_but, verdict
from tests.access.tour import Tour, is_page, undone
from tests.cast import signed_in

JOINED = re.compile(r"(?<![\w/.@?=-])[a-z]+(?:[-_:][a-z0-9*]+)+(?![\w/=@-])")
OUR_OWN_WORDS = re.compile(
    r"\b(particulars|natures|listings?|provisional|journal|ledger|flagged|refusals?)\b"
    r"|\bopens? the books\b",
    re.IGNORECASE,
)
# Slugs that are also how English writes the word.
ENGLISH = {"out-of-body", "thin-blood", "thin-blooded"}
FOR_PROGRAMMERS = ("api-docs", "chapter", "site-chapter")  # the manual has their reference


def known_codes():
    codes = {*rule_names(), *CHECKS}
    for rules in map(load, RULESETS):
        codes |= {*rules.clans, *rules.disciplines, *rules.powers, *rules.conditions, *rules.gear}
        codes |= {x.slug for x in rules.traits.values()}
        codes |= {mark for power in rules.powers.values() for mark in power.marks}
    return codes - ENGLISH


def jargon(text, codes):
    found = [x for x in JOINED.findall(text) if x in codes or "_" in x or ":" in x]
    return found + [x[0] for x in OUR_OWN_WORDS.finditer(text)]


def test_the_walk_knows_a_code_from_a_word():
    text = "An out-of-clan dot at 21:00: dots-unaccounted, hours:1, own_summary, Particulars"
    assert jargon(text, known_codes()) == [
        "dots-unaccounted",
        "hours:1",
        "own_summary",
        "Particulars",
    ]


@pytest.mark.parametrize("table", all_slow_but("claims"))
def test_no_page_shows_a_code_or_a_link_that_is_closed_to_its_reader(db, table):
    tour = Tour(table)
    codes = known_codes()
    faults = set()
    followed = set()
    for row, who, reply in tour.pages():
        page = Offers(reply.text)
        if row.name not in FOR_PROGRAMMERS:
            faults |= {f"{row.name} says {x}" for x in jargon("\n".join(page.words), codes)}
        for link in page.links if row.method == "get" else ():  # what a POST made is rolled back
            address = urlsplit(urljoin(row.url(tour.world), link))
            if address.netloc:
                continue
            name = resolve(address.path).url_name
            if name in FOR_PROGRAMMERS:  # `tests/web/test_help.py` follows the links to help
                continue
            if (kind := (who, name, *parse_qs(address.query))) not in followed:
                followed.add(kind)
                with undone():
                    status = tour.be(who).get(address.geturl()).status_code
                if status >= 400:
                    faults.add(f"{row.name} leads {who} to {name}: {status}")
    assert not faults, "\n".join(sorted(faults))


def wander(client, start):
    """One page of each kind to which links lead from the start, as (address, reply)."""
    waiting = [start]
    kinds = {resolve(start).url_name}
    for address in waiting:
        reply = client.get(address, follow=True)
        yield address, reply
        for link in Offers(reply.text).links if is_page(reply) else ():
            target = urlsplit(urljoin(address, link))
            if not target.netloc and (name := resolve(target.path).url_name) not in kinds:
                kinds.add(name)
                waiting += [] if name in FOR_PROGRAMMERS else [target.geturl()]


@pytest.mark.slow
@pytest.mark.sqlite_only
@pytest.mark.parametrize("duty", Duty)
def test_every_link_that_a_helper_is_shown_opens(db, duty):
    world = World()
    TABLES["duties"].rows(world)
    pages = dict(wander(signed_in(helpers(world)[duty]), world.url("home")))
    assert len(pages) > 15
    assert [address for address, reply in pages.items() if reply.status_code != 200] == []


@pytest.mark.slow
@pytest.mark.sqlite_only
@pytest.mark.parametrize("who", ["player", "admin"])
def test_no_button_of_a_new_requiem_club_is_bound_to_be_refused(requiem, who):
    """No period is open, the site sends no mail, and one of her characters is dead."""
    requiem.vampire("Celeste", "daeva", requiem.player, xp=50, majesty=1)
    dead = requiem.vampire("Remy", "gangrel", requiem.player)
    set_status(requiem.storyteller, dead, "dead")
    client = signed_in(getattr(requiem, who))
    codes = known_codes()
    faults = []
    pages = dict(wander(client, requiem.url("home")))
    pages[requiem.url("sheet", dead.pk)] = client.get(requiem.url("sheet", dead.pk))
    for address, reply in pages.items():
        assert reply.status_code == 200, address
        page = Offers(reply.text if is_page(reply) else "")
        faults += jargon("\n".join(page.words), codes)
        for button in page.buttons:
            presser = signed_in(getattr(requiem, who))
            with undone():
                pressed = presser.post(urljoin(address, button.action), button.data)
            may_overrule = who == "admin" and pressed.status_code == 422
            if verdict(pressed) != "ok" and not may_overrule:
                faults.append(f"{button.label} on {address}")
    assert len(pages) > 25
    assert faults == []


def test_every_refusal_and_finding_has_its_words():
    calls = [
        node
        for package in ("rulebook", "characters", "disciplines", "conflicts", "story")
        for path in (settings.ASSETS / package).rglob("*.py")
        if "refuse(" in (source := path.read_text())
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "refuse"
    ]
    codes = {x.args[0].value for x in calls if isinstance(x.args[0], ast.Constant)}
    assert "not-enough-xp" in codes
    assert codes - set(rule_names()) == set()
    assert set(finding_names()) == set(CHECKS)
