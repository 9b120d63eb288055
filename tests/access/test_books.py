"""Whatever is done to the books, in whatever order, each sheet is legal or the audit says so."""

from collections import Counter
from contextlib import contextmanager

import pytest
from django.core.exceptions import ValidationError
from django.db import transaction
from hypothesis import seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from characters.models import Entry, Kind, Ownership
from characters.queries.ledger import balance
from characters.services import awards, claims
from characters.services.sheets import edit_character
from chronicles.core.errors import Conflict, Refused
from chronicles.models import Member
from chronicles.services.chronicles import create_chronicle
from chronicles.services.members import remove_member
from conflicts.services.status import set_status
from disciplines.models import Request
from disciplines.queries.audit.report import audit
from disciplines.queries.buyer import Buyer
from disciplines.services import learning
from disciplines.services.corrections import reverse_entry
from exchange.services.books import open_books
from rulebook.learning.checks import check_power
from tests.cast import Api, Cast, account
from tests.disciplines.downtime import learn, open_period
from tests.exchange.bring import bring

pytestmark = pytest.mark.slow
WHICH = st.integers(0, 30)
DISCIPLINES = st.sampled_from(["presence", "auspex"])
# What a direct edit or an overruling may bring. Anything else is a fault in the books.
EXPLAINED = {"override", "illegal-sheet"}


def is_legal(rules, sheet):
    """Worked out here on its own, so that it checks the rulebook and does not repeat it."""
    held = [rules.powers[slug] for slug in sheet.of_kind("power")]
    for discipline in {power.discipline for power in held}:
        levels = sorted((x.level for x in held if x.discipline == discipline), reverse=True)
        if any(level > sheet.dots(discipline) - place for place, level in enumerate(levels)):
            return False
    return True


class Books(RuleBasedStateMachine):
    happened = Counter()

    def __init__(self):
        super().__init__()
        self.savepoint = transaction.savepoint()
        cast = Cast()
        open_period(cast, actions=99)
        cast.vampire("Lena", "toreador", cast.player, xp=90, presence=["awe"])
        cast.vampire("Max", "toreador", cast.other, xp=90, auspex=1)
        self.admin = cast.admin
        self.steps = 0
        self.earned = {"Lena": 9000, "Max": 9000}
        # A purchase that rests on an edit, which chance alone seldom builds.
        self.edit(which=0, discipline="presence", dots=2)
        self.buy(which=0, discipline="presence", approved=True)

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    def characters(self):
        return list(self.admin.chronicle.characters.all())

    def pick(self, found, which):
        return (found := list(found)) and found[which % len(found)]

    def label(self, word):
        self.steps += 1
        return f"{word} {self.steps}"

    def illegal(self):
        return {x.name for x in self.characters() if not is_legal(self.admin.rules, x.sheet)}

    @contextmanager
    def trying(self, name, may_break_a_sheet=False):
        before = self.illegal()
        try:
            yield
            self.happened[name] += 1
        except (Refused, Conflict, ValidationError):
            self.happened[f"{name} refused"] += 1
        assert may_break_a_sheet or self.illegal() <= before

    @rule(which=WHICH, discipline=DISCIPLINES, dots=st.integers(0, 4))
    def edit(self, which, discipline, dots):
        edits = {f"discipline:{discipline}": dots}
        with self.trying("edit", may_break_a_sheet=True):
            edit_character(self.admin, self.pick(self.characters(), which), edits, reason="Why")

    @rule(which=WHICH, discipline=DISCIPLINES, approved=st.booleans())
    def buy(self, which, discipline, approved):
        character = self.pick(self.characters(), which)
        rules = self.admin.rules
        sheet = Buyer(rules, character).sheet
        dots = sheet.dots(discipline) + 1
        legal = [
            x for x in rules.powers_of(discipline) if not any(check_power(rules, sheet, x, dots))
        ]
        with self.trying("buy"):
            request = learn(character, discipline, legal[-1].slug, by=self.admin)
            if approved:
                learning.approve_learning(self.admin, request)

    def requests(self, status):
        found = Request.objects.filter(character__in=self.characters(), status=status)
        return found.order_by("character__name", "number")

    @rule(which=WHICH)
    def approve(self, which):
        if request := self.pick(self.requests("pending"), which):
            with self.trying("approve"):
                learning.approve_learning(self.admin, request)

    @rule(which=WHICH)
    def undo(self, which):
        if request := self.pick(self.requests("approved"), which):
            with self.trying("undo"):
                learning.undo_learning(self.admin, request, "A slip")

    @rule(which=WHICH, override=st.sampled_from(["", "", "I know"]))
    def reverse_an_edit(self, which, override):
        edits = Entry.objects.unreversed().filter(character__in=self.characters(), kind=Kind.EDIT)
        if entry := self.pick(edits.order_by("character__name", "number"), which):
            with self.trying("reverse", may_break_a_sheet=bool(override)):
                reverse_entry(self.admin, entry, "A slip", override)

    @rule()
    def award_everybody(self):
        paid = list(awards.everyone_playing(self.admin))
        with self.trying("award"):
            awards.award_xp(self.admin, [x.pk for x in paid], 300, self.label("Night"))
        for character in self.characters():
            if character.is_active and not character.player.left_at:
                self.earned[character.name] += 300

    @rule(opened=st.booleans())
    def import_one(self, opened):
        name = self.label("Newcomer")
        with self.trying("import"):
            bring(self.admin, f"Name,Player,Clan,Presence,Powers\n{name},Bob,Toreador,2,Awe")
            bring(self.admin, f"Date,Name,XP\n2025-01-20,{name},40\n2025-02-20,{name},-10")
            if opened:
                open_books(self.admin)
        self.earned[name] = 4000

    @rule(which=WHICH, status=st.sampled_from(["dead", "retired", "active", "active"]))
    def change_status(self, which, status):
        with self.trying(status):
            set_status(self.admin, self.pick(self.characters(), which), status)

    @rule(which=WHICH)
    def remove_a_player(self, which):
        players = Member.objects.visible_to(self.admin).filter(role="player")
        if player := self.pick(players.order_by("user__handle"), which):
            with self.trying("remove"):
                remove_member(self.admin, player)

    @rule(which=WHICH)
    def claim(self, which):
        with self.trying("claim"):
            invite = claims.invite(self.admin, character=self.pick(self.characters(), which))
            claims.accept_invite(account(self.label("player").replace(" ", "")), invite)

    @rule()
    def move(self):
        def books():
            return {x.name: (x.status, x.sheet, balance(x)) for x in self.characters()}

        before = books()
        file = Api(self.admin).get("exports/").json()
        with self.trying("move"):
            self.admin = create_chronicle(
                self.admin.user, name="Elsewhere", ruleset="lotn", time_zone="UTC"
            )
            bring(self.admin, file)
            self.admin.refresh_from_db()
        assert books() == before

    @invariant()
    def each_sheet_is_legal_or_the_audit_says_why_not(self):
        found = audit(self.admin.chronicle, self.admin.chronicle.characters.all()).findings
        assert {x.code for x in found} <= EXPLAINED
        assert self.illegal() <= {x.character.name for x in found if x.code == "illegal-sheet"}
        self.happened["illegal"] += bool(self.illegal())

    @invariant()
    def nobody_loses_their_xp_or_their_character(self):
        for character in self.characters():
            books = balance(character)
            assert (books.earned, books.available >= 0) == (self.earned[character.name], True)
            assert character.is_active or not books.held
            assert character.ownership != Ownership.STORYTELLERS


def test_every_sheet_stays_legal_or_the_audit_says_why_not(db):
    expected = {"edit", "buy", "approve", "undo", "reverse", "reverse refused", "import", "dead"}
    expected |= {"remove", "claim", "move", "award", "illegal"}
    # Hypothesis draws on constants in the source, so any change there changes what one seed plays.
    for number in range(4):
        few = settings(max_examples=15, stateful_step_count=40, derandomize=False)
        run_state_machine_as_test(seed(number)(Books), settings=few)
        if expected <= set(+Books.happened):
            break
    assert expected <= set(+Books.happened)
