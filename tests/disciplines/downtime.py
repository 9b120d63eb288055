"""Short ways to do things in downtime."""

import html
import re
from datetime import timedelta

from django.utils import timezone

from chronicles.models import Member
from disciplines.services import actions, drinks, learning, periods
from rulebook.learning.prices import Purchase
from tests.cast import Api


def open_period(cast, actions=None, days=7):
    now = timezone.now()
    opens_at = now - timedelta(hours=1)
    closes_at = now + timedelta(days=days)
    return periods.open_period(cast.storyteller, "Winter", opens_at, closes_at, actions)


def player_of(character):
    return Member.objects.get(pk=character.player_id)


def learn(character, discipline, power="", by=None, **options):
    """Logs a dot, on the right blood unless another is given."""
    by = by or player_of(character)
    resonance = by.rules.disciplines[discipline].resonance
    options.setdefault("resonance", "" if resonance == "variable" else resonance)
    return learning.log_learning(
        by, character, Purchase(f"discipline:{discipline}", power), **options
    )


def buy(character, trait, by=None, override="", **facts):
    purchase = Purchase(trait, **facts)
    return learning.log_learning(by or player_of(character), character, purchase, override=override)


def approve(cast, *requests, **options):
    approved = [learning.approve_learning(cast.storyteller, x, **options) for x in requests]
    for request in requests:
        request.character.refresh_from_db()
    return approved[-1]


def drink(cast, drinker, donor, discipline=""):
    """One that a storyteller logs, and so confirms."""
    return drinks.log_drink(cast.storyteller, drinker, donor, discipline)


def scheme(character, text="I spy on the Sheriff."):
    player = player_of(character)
    return actions.submit_action(player, actions.save_action(player, character, text))


def status_of(*records):
    return [type(x).objects.get(pk=x.pk).status for x in records]


def shown_on(client, url, before=""):
    """What the page's first deciding form carries, or the last one `before` some text."""
    page = client.get(url).text
    found = re.findall(
        r'name="shown" value="([^"]*)"', page[: page.index(before)] if before else page
    )
    return html.unescape(found[-1 if before else 0])


def amend(cast, kind, slug, **fields):
    """Changes an entry of the catalogue."""
    assert Api(cast.storyteller).patch(f"{kind}/{slug}/", **fields).status_code == 200
