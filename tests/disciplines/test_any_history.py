"""Whatever happens in downtime, in whatever order, the books balance."""

from collections import Counter
from contextlib import suppress

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from characters.queries.ledger import balance
from chronicles.core.errors import Conflict, Refused
from chronicles.services.chronicles import change_chronicle
from disciplines.models import Request
from disciplines.queries.audit.report import audit
from disciplines.queries.budget import open_budgets
from disciplines.queries.buyer import Buyer
from disciplines.services import learning
from rulebook.learning.checks import check_power
from rulebook.learning.prices import Purchase
from tests.cast import Api, Cast, xp_of
from tests.disciplines.downtime import buy, drink, learn, open_period

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]
WHO = st.integers(0, 1)
WHICH = st.integers(0, 30)
DISCIPLINES = st.sampled_from(["animalism", "obfuscate", "dominate"])


def test_the_books_always_balance(db):
    happened = Counter()

    class Downtime(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()
            self.cast = cast = Cast()
            open_period(cast, actions=6)
            self.characters = [
                cast.vampire("Templeton", "nosferatu", cast.player, xp=40),
                cast.vampire("Wren", "malkavian", cast.other, xp=40),
            ]
            self.donor = cast.vampire("Elder", "tzimisce", animalism=1, obfuscate=1, dominate=1)
            self.earned = [4000, 4000]
            self.awards = 0

        def teardown(self):
            transaction.savepoint_rollback(self.savepoint)

        def attempt(self, name, act):
            with suppress(Refused, Conflict):
                act()
                happened[name] += 1

        def decide(self, status, which, service, *reason):
            if found := list(
                Request.objects.filter(status=status).order_by("character__name", "number")
            ):
                request = found[which % len(found)]
                self.attempt(
                    service.__name__, lambda: service(self.cast.storyteller, request, *reason)
                )

        @rule(who=WHO, hundredths=st.sampled_from([20, 50, 700, 1500, -300]))
        def award(self, who, hundredths):
            self.awards += 1
            with suppress(Refused):
                self.cast.award(self.characters[who], hundredths / 100, f"Night {self.awards}")
                self.earned[who] += hundredths

        @rule(who=WHO, discipline=DISCIPLINES)
        def drink(self, who, discipline):
            drink(self.cast, self.characters[who], self.donor, discipline)

        @rule(who=WHO, discipline=DISCIPLINES, which=WHICH)
        def learn(self, who, discipline, which):
            character = self.characters[who]
            rules = self.cast.rules
            sheet = Buyer(rules, character).sheet
            dots = sheet.dots(discipline) + 1
            legal = [
                x
                for x in rules.powers_of(discipline)
                if not any(check_power(rules, sheet, x, dots))
            ]
            self.attempt(
                "learn", lambda: learn(character, discipline, legal[~which % len(legal)].slug)
            )

        @rule(who=WHO)
        def buy(self, who):
            self.attempt("buy", lambda: buy(self.characters[who], "skill:brawl"))

        @rule(which=WHICH)
        def approve(self, which):
            self.decide("pending", which, learning.approve_learning)

        @rule(which=WHICH)
        def reject(self, which):
            self.decide("pending", which, learning.reject_learning, "No")

        @rule(which=WHICH)
        def undo(self, which):
            self.decide("approved", which, learning.undo_learning, "A slip")

        @rule(price=st.sampled_from(["in_clan", "out_of_clan", "skill"]), rate=st.integers(0, 8))
        def change_a_price(self, price, rate):
            change_chronicle(self.cast.admin, house_rules={"prices": {price: rate}})

        @invariant()
        def the_books_balance(self):
            for character, earned in zip(self.characters, self.earned, strict=True):
                character.refresh_from_db()
                requests = list(character.requests.all())
                approved = [x for x in requests if x.status == "approved"]
                books = balance(character)
                assert (books.earned, books.spent) == (earned, sum(x.terms.cost for x in approved))
                assert books.held == sum(x.terms.cost for x in requests if x.is_pending)
                assert books.available >= 0
                assert open_budgets(character)[0].used <= 6
                bought = Counter(x.trait for x in approved) + Counter(
                    f"power:{x.power}" for x in approved if x.power
                )
                kinds = ("discipline:", "power:", "skill:")
                assert {k: n for k, n in character.traits.items() if k.startswith(kinds)} == bought
            chronicle = self.cast.chronicle
            assert audit(chronicle, chronicle.characters.all()).findings == []

    run_state_machine_as_test(Downtime, settings=settings(max_examples=12, stateful_step_count=40))
    assert set(happened) == {"learn", "buy", "approve_learning", "reject_learning", "undo_learning"}


@pytest.mark.parametrize("ruleset", ["lotn", "requiem"])
def test_any_plan_is_accepted_at_every_step_at_the_stated_cost(db, ruleset):
    cast = Cast(ruleset)
    rules = cast.rules
    player = Api(cast.player)
    staff = Api(cast.storyteller)
    open_period(cast, actions=99)
    elders = {}
    for slug in rules.disciplines:
        clan = next((x.slug for x in rules.clans.values() if slug in x.disciplines), "ventrue")
        elders[slug] = cast.vampire(
            slug, clan, fields={"listed": True}, traits={f"discipline:{slug}": 1}
        )
    clans = [slug for slug, clan in rules.clans.items() if clan.blood != "thin"]
    goals = [x.slug for x in rules.powers.values() if x.discipline != "thin-blood-alchemy"]

    @settings(max_examples=12)
    @given(
        st.sampled_from(clans),
        st.lists(st.sampled_from(goals), min_size=2, max_size=2, unique=True),
    )
    def follow(clan, wanted):
        pupil = cast.vampire("Pupil", clan, cast.player, xp=900)
        for goal in wanted:  # the second plan starts from wherever the first one ended
            plan = player.get(f"plan/?character={pupil.pk}&power={goal}").json()
            before = xp_of(pupil)[1]
            for step in plan["steps"]:
                slug = Purchase(step["trait"]).slug
                if step["drink"]:
                    drink(cast, pupil, elders[slug], slug)
                sent = {key: step[key] for key in ("trait", "power", "resonance")}
                teacher = elders[slug] if step["teacher"] else None
                logged = player.post("learning/", character=pupil, teacher=teacher, **sent).json()
                assert logged["cost"] == step["cost"]
                for verb in ("consent",) * step["teacher"] + ("approve",):
                    assert staff.post(f"learning/{logged['id']}/{verb}/").status_code == 200
            assert xp_of(pupil)[1] - before == plan["cost"]
            known = goal in player.get(f"characters/{pupil.pk}/").json()["powers"]
            assert known or (plan["refusals"] and not plan["steps"])

    follow()
