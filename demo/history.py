"""Months of games and downtime, and what is still waiting tonight."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, time, timedelta

import time_machine
from django.db import transaction
from django.utils import timezone

from characters.models import Character, News, Status
from characters.services import games
from characters.services.awards import award_xp
from characters.services.sheets import create_character, edit_character
from chronicles.core.errors import Refused
from chronicles.models import GameDate
from conflicts.services.status import set_status
from demo import court, story
from demo.helpers import help_out
from demo.night import stage
from demo.sheets import best_pick, deal_sheet
from demo.troupe import Troupe, gather, player_of, story_for
from disciplines.models import DowntimeAction, Request
from disciplines.queries.buyer import Buyer
from disciplines.services import actions, drafts, drinks, learning, periods
from rulebook.core.xp import hundredths
from rulebook.learning.prices import Purchase
from rulebook.rulesets.rules import RULESETS

MONTH = timedelta(days=28)
SCHEMES = [
    ("I follow the Sheriff for three nights.", "Twice he visits a house that should be empty."),
    ("I buy the debts of the café opposite Elysium.", "Done. Somebody else was bidding, too."),
    ("I ask my contacts who has been feeding in my domain.", "A courier, in a hurry, and alone."),
]


@contextmanager
def _at(moment: datetime) -> Iterator[None]:
    with time_machine.travel(moment.timestamp()):
        yield


def _learn(character: Character, discipline: str, teacher: Character | None = None) -> Request:
    character.refresh_from_db()
    player = player_of(character)
    buyer = Buyer(player.rules, character)
    pick = best_pick(player.rules, buyer.sheet, discipline)
    purchase = Purchase(f"discipline:{discipline}", pick)
    resonance = buyer.terms(purchase).resonance
    return learning.log_learning(player, character, purchase, resonance, teacher)


def _spend(troupe: Troupe, character: Character, month: int) -> Request | None:
    """A dot or a Skill, if they can afford it."""
    rules = troupe.admin.rules
    dice = troupe.dice
    with suppress(Refused):
        if own := rules.clans[character.clan].disciplines:
            return _learn(character, own[-1 - month % len(own)])  # tonight's scenes count on these
        skill = Purchase(f"skill:{dice.choice(rules.ruleset.skill_slugs)}")
        return learning.log_learning(player_of(character), character, skill)
    return None


def _scheme(character: Character, text: str) -> DowntimeAction:
    return actions.submit_action(
        player_of(character), actions.save_action(player_of(character), character, text)
    )


def _open_period(troupe: Troupe) -> None:
    today = timezone.localtime(timezone=troupe.admin.chronicle.zone)
    deadline = datetime.combine(today.date() + timedelta(days=24), time(23, 59), today.tzinfo)
    periods.open_period(troupe.storyteller, f"{today:%B} downtime", today, deadline)


def _game(troupe: Troupe, name: str) -> GameDate:
    game = court.schedule(troupe, name)
    for character in troupe.played:
        if character in troupe.played[:6] or troupe.dice.random() < 0.85:
            games.check_in(troupe.admin, game, character)
    return game


def _downtime(troupe: Troupe, month: int) -> None:
    """The first few save up, for what they ask tonight."""
    spenders = troupe.played[5:]
    if month == 1:
        spenders += troupe.played[:1]
    for character in spenders:
        staff = troupe.admin if character.player == troupe.storyteller else troupe.storyteller
        if request := _spend(troupe, character, month):
            learning.approve_learning(staff, request)
    text, answer = SCHEMES[month % len(SCHEMES)]
    actions.answer_action(troupe.storyteller, _scheme(troupe.played[0], text), answer)


def _lose_one(troupe: Troupe) -> None:
    """A death long ago, for the roster and her sheet to show."""
    dice = troupe.dice
    rules = troupe.admin.rules
    sheet = deal_sheet(dice, rules, "vampire", "gangrel")
    story = story_for(dice, rules, troupe.script)
    dead = create_character(troupe.storyteller, sheet, name="Old Tobias", listed=True, **story)
    set_status(troupe.storyteller, dead, Status.DEAD, cause_of_death="Met the dawn on a rooftop.")


def _mistakes(troupe: Troupe) -> None:
    """Something for the audit to find."""
    for _twice in range(2):
        award_xp(troupe.storyteller, [troupe.played[7].pk], 100, "Ran the door")
    reason = "Frenzied in front of the whole court"
    edit_character(troupe.storyteller, troupe.played[8], {"humanity": 6}, reason=reason)


def _waiting(troupe: Troupe) -> None:
    hero, second, third, fourth, fifth, *rest = troupe.played
    rules = troupe.admin.rules
    script = troupe.script
    staff = troupe.storyteller

    def having(discipline: str) -> Character:
        everyone = (*rest, *troupe.others, *troupe.played)
        return next(x for x in everyone if x.sheet.dots(discipline))

    for _twice in range(2):  # the second builds on the first
        _learn(second, rules.clans[second.clan].disciplines[2])
    teacher = having(script["lesson"])
    drinks.log_drink(staff, fourth, teacher, script["lesson"])
    _learn(fourth, script["lesson"], teacher)
    _learn(third, rules.clans[third.clan].disciplines[1])
    learning.log_learning(player_of(fifth), fifth, Purchase("skill:occult"))
    drinks.log_drink(staff, hero, having(script["stolen"]), script["stolen"])
    drinks.log_drink(player_of(fifth), fifth, hero, "dominate")
    drinks.log_drink(player_of(third), third, troupe.others[0], "dominate", secret=True)
    for character, (text, _answer) in zip(rest, SCHEMES, strict=False):
        _scheme(character, text)

    name, clan = script["newcomer"]
    draft = drafts.start_draft(player := player_of(rest[-2]), name, clan)
    dealt = deal_sheet(troupe.dice, rules, "vampire", clan).traits
    drafts.revise_draft(player, draft, {**dealt, **story_for(troupe.dice, rules, script)})
    drafts.submit_draft(player, draft)
    rewrite = drafts.allow_rewrite(staff, rest[-3])
    player = player_of(rest[-3])
    drafts.spend_starting_xp(player, rewrite, Purchase("skill:occult"))
    drafts.submit_draft(player, rewrite)


def play(ruleset: str) -> Troupe:
    now = timezone.now()
    with _at(now - 4 * MONTH - timedelta(days=10)):
        troupe = gather(ruleset)
        _lose_one(troupe)
        court.found_court(troupe)
        welcome = hundredths(troupe.script["game_xp"] * 2)
        award_xp(troupe.admin, [x.pk for x in troupe.played], welcome, "Wrote a background")
    *past, tonight = troupe.script["venues"]
    for month, name in enumerate(past):
        night = now - (len(past) - month) * MONTH + timedelta(days=20)
        with _at(night):
            court.look_back(troupe, _game(troupe, name))
            _open_period(troupe)
        with _at(night + timedelta(days=3)):
            if name != past[-1]:
                _downtime(troupe, month)
                if month == 1:
                    story.earlier(troupe)
            else:
                _mistakes(troupe)
                _waiting(troupe)
                court.trade_boons(troupe)
                story.this_month(troupe)
    game = _game(troupe, tonight)
    stage(troupe)
    court.open_door(troupe, game)
    help_out(troupe, game)
    for character in troupe.played:
        character.refresh_from_db()
    return troupe


@transaction.atomic
def build() -> list[Troupe]:
    troupes = [play(ruleset) for ruleset in RULESETS]
    News.objects.filter(created_at__lt=timezone.now() - MONTH / 2).mark_read()  # they keep up
    return troupes
