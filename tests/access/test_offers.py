"""Pages speak in words, and lead only where their reader may go."""

import ast
import re
from urllib.parse import parse_qs, urljoin, urlsplit

import pytest
from django.conf import settings
from django.urls import resolve

from rulebook.core.rule_names import rule_names
from rulebook.learning.audit.checks import CHECKS, finding_names
from rulebook.rulesets.rules import RULESETS, load
from tests.access.offers import Offers
from tests.access.test_every_url import all_slow_but
from tests.access.tour import Tour, undone

JOINED = re.compile(r"(?<![\w/.@?=-])[a-z]+(?:[-_:][a-z0-9*]+)+(?![\w/=@-])")
OUR_OWN_WORDS = re.compile(
    r"\b(particulars|natures|listings?|provisional|journal|ledger|flagged|refusals?)\b"
    r"|\bthe books\b",
    re.IGNORECASE,
)
# Slugs that are also how English writes the word.
ENGLISH = {"out-of-body", "thin-blood", "thin-blooded"}
FOR_PROGRAMMERS = ("api-docs",)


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
            if (kind := (who, address.path, *parse_qs(address.query))) not in followed:
                followed.add(kind)
                with undone():
                    status = tour.be(who).get(address.geturl()).status_code
                if status >= 400:
                    faults.add(f"{row.name} leads {who} to {name}: {status}")
    assert not faults, "\n".join(sorted(faults))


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
