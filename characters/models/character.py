import operator
from collections.abc import Collection, Iterator
from functools import lru_cache, reduce
from uuid import UUID

from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models import Case, Q, Value, When
from django.db.models.functions import Concat
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _

from characters.models.portrait import Portrait
from characters.models.public import PUBLIC_FIELDS, PublicCharacter
from chronicles.models import Chronicle, Member
from chronicles.models.base import seldom_set
from chronicles.models.watched import Watched, WatchedQuerySet, public_key
from rulebook.character.history import name_on
from rulebook.character.sheet import Sheet
from rulebook.character.trackers import Tracker, counters, levels, wounds
from rulebook.character.wounds import Wounds
from rulebook.core.words import fold
from rulebook.rulesets.rules import Rules
from rulebook.story.boons import MAX_STATUS


class Status(models.TextChoices):
    DRAFT = "draft", _("Draft")
    SUBMITTED = "submitted", _("Waiting for approval")
    ACTIVE = "active", _("Active")
    RETIRED = "retired", _("Retired")
    DEAD = "dead", _("Dead")
    WITHDRAWN = "withdrawn", _("Withdrawn")  # never came into play


class Ownership(models.TextChoices):
    """Whose a character is. A player who has no account here yet is a member with no user."""

    PLAYED = "played", _("Played")
    UNCLAIMED = "unclaimed", _("Not yet claimed")
    LEFT = "left", _("Left by its player")
    STORYTELLERS = "storytellers", _("Storyteller character")


OWNED = {
    Ownership.PLAYED: Q(player__user__isnull=False, player__left_at=None),
    Ownership.UNCLAIMED: Q(player__isnull=False, player__user=None, player__left_at=None),
    Ownership.LEFT: Q(player__left_at__isnull=False),
    Ownership.STORYTELLERS: Q(player=None),
}
NOT_STORYTELLERS = Q(player__isnull=False) | Q(visitor=True)
OF_PLAYERS = (Ownership.PLAYED, Ownership.UNCLAIMED)
UNAPPROVED = (Status.DRAFT, Status.SUBMITTED)
EVER_IN_PLAY = (Status.ACTIVE, Status.RETIRED, Status.DEAD)


# Who sees a character is decided in this file alone: by filters for lists, and by the methods of
# the same names for one who is loaded already. `tests/characters/test_visibility.py` tries every
# case on both. The methods read no more than these fields.
VISIBILITY_FIELDS = ("player", "listed", "status", "creature", "domitor__player")


def publicly_known(via: str = "") -> Q:
    """`via` is a link to the character, such as `on__`."""
    return Q((f"{via}listed", True), (f"{via}status__in", EVER_IN_PLAY))


def known_to_player(member: Member, via: str = "") -> Q:
    """Her own characters, and the listed ones."""
    return Q((f"{via}player", member)) | publicly_known(via)


def _ghouls_of(member: Member) -> Q:
    return Q(domitor__in=member.character_ids, creature="ghoul", status__in=EVER_IN_PLAY)


def _players_name(member: str) -> Concat:
    """All that staff may know a member by. Of one who has left, that is the name in the books."""
    present = Concat(f"{member}preferred_name", Value(" "), f"{member}user__handle")
    also = Case(When(Q((f"{member}left_at", None)), then=present), default=Value(""))
    return Concat(f"{member}known_as", Value(" "), also, output_field=models.TextField())


class CharacterQuerySet(WatchedQuerySet["Character"]):
    def _of(self, member: Member) -> "CharacterQuerySet":
        return self.filter(chronicle_id=member.chronicle_id)

    def visible_to(self, member: Member) -> "CharacterQuerySet":
        """The characters whose name and public notes the member may know."""
        if member.is_storyteller:
            return self._of(member)
        if member.narration:
            return self.open_to(member)
        return self._of(member).filter(known_to_player(member) | _ghouls_of(member))

    def open_to(self, member: Member) -> "CharacterQuerySet":
        """The characters that the member may act for and, unless she is narrating, read in full."""
        if narration := member.narration:
            return self.filter(pk__in=narration.cast)
        return self._of(member) if member.is_storyteller else self.filter(player=member)

    def at_the_door_for(self, member: Member) -> "CharacterQuerySet":
        """Whom the member may check in. A helper gets no storyteller's or unlisted character."""
        if member.is_storyteller:
            return self._of(member)
        if not member.works_door:
            return self.none()
        return self._of(member).filter(publicly_known(), NOT_STORYTELLERS)

    def books_open_to(self, member: Member) -> "CharacterQuerySet":
        """Whose ledger the member may read. An auditor gets no drafts or storytellers' ones."""
        if member.may_audit and not member.is_storyteller:
            played = Q(player__isnull=False, status__in=EVER_IN_PLAY)
            return self._of(member).filter(played | Q(player=member))
        return self.open_to(member)

    def active(self) -> "CharacterQuerySet":
        """The characters in play. Only the status decides that."""
        return self.filter(status=Status.ACTIVE)

    def owned(self, *kinds: Ownership) -> "CharacterQuerySet":
        return self.filter(reduce(operator.or_, (OWNED[kind] for kind in kinds)))

    def of_players(self) -> "CharacterQuerySet":
        """Those with a player who is in the club, whether or not they have signed up."""
        return self.owned(*OF_PLAYERS).filter(visitor=False)

    def audited(self) -> "CharacterQuerySet":
        return self.filter(visitor=False).exclude(status=Status.WITHDRAWN)

    def claimable(self) -> "CharacterQuerySet":
        """Those that an invite may carry. A player's dead one has her history and her share."""
        unplayed = self.owned(Ownership.UNCLAIMED, Ownership.LEFT, Ownership.STORYTELLERS)
        return unplayed.filter(rewrite_of=None).exclude(
            Q(status=Status.WITHDRAWN) | Q(status=Status.DEAD, player=None)
        )

    def search(self, words: str) -> "CharacterQuerySet":
        return self.filter(*(Q(folded_name__contains=word) for word in fold(words).split()[:8]))

    def search_with_players(self, words: str) -> "CharacterQuerySet":
        """For staff, who know who plays whom."""
        if not (wanted := fold(words.replace("\0", "")).split()[:8]):
            return self
        # SQL matches plain names. It cannot fold accents, so the few others are matched here.
        players = Member.objects.filter(chronicle__in=self.order_by().values("chronicle")[:1])
        accented = players.alias(name=_players_name("")).filter(name__regex="[^ -~]")
        folded = {pk: fold(name) for pk, name in accented.values_list("pk", _players_name(""))}
        found = self.alias(players_name=_players_name("player__"))
        for word in wanted:
            found = found.filter(
                Q(folded_name__contains=word)
                | Q(players_name__icontains=word)
                | Q(player__in=[pk for pk, name in folded.items() if word in name])
            )
        return found


class Character(Watched):
    chronicle = models.ForeignKey(Chronicle, models.PROTECT, related_name="characters")
    player = models.ForeignKey(
        Member, models.PROTECT, null=True, blank=True, related_name="characters"
    )
    name = models.CharField(max_length=120)
    folded_name = models.TextField(editable=False)
    status = models.CharField(max_length=20, choices=Status, default=Status.ACTIVE)
    listed = models.BooleanField(default=False)
    # Imported, and the books are not yet open: corrections still belong to the opening sheet.
    provisional = models.BooleanField(default=False)
    visitor = models.BooleanField(default=False)  # from another club, which keeps her XP

    # What the court knows. The clan that she declares need not be hers.
    court_status = models.PositiveSmallIntegerField(
        default=0, validators=[MaxValueValidator(MAX_STATUS)]
    )
    titles = models.JSONField(default=list, blank=True)
    declared_clan = models.CharField(max_length=80, blank=True, default="")
    # The sheet. Only `journal.write` changes these four.
    creature = models.CharField(max_length=40)
    clan = models.CharField(max_length=80, blank=True)
    chosen_discipline = models.CharField(max_length=80, blank=True)
    traits = models.JSONField(default=dict, blank=True)

    # Her story. A choice from a list, such as a predator type or a Mask, is a trait instead.
    concept = models.TextField(blank=True, default="")
    sire = models.TextField(blank=True, default="")
    ambition = models.TextField(blank=True, default="")
    desire = models.TextField(blank=True, default="")
    convictions = models.JSONField(default=list, blank=True)
    touchstones = models.JSONField(default=list, blank=True)
    aspirations = models.JSONField(default=list, blank=True)

    names = models.JSONField(default=dict, blank=True)  # freely named traits, as they were typed
    details = models.JSONField(default=dict, blank=True)  # text that has no field, by its label
    signs = models.JSONField(default=list, blank=True)  # how the Beast shows when a power fails
    trackers = models.JSONField(default=dict, blank=True)  # the counters that are not at rest
    domitor = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="ghouls"
    )
    portrait = models.OneToOneField(Portrait, models.SET_NULL, null=True, related_name="character")
    # Of a draft that is to take the place of another character's sheet.
    rewrite_of = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="rewrites", db_index=False
    )
    may_rebuild = models.BooleanField(default=False)  # a ready-made one, until she is rewritten

    # These three are of her last death, and stay if she is brought back, in case that is undone.
    died_on = models.DateField(null=True, blank=True)
    cause_of_death = models.TextField(blank=True, default="")
    death_confirmed = models.BooleanField(default=False)
    predecessor = models.OneToOneField("self", models.PROTECT, null=True, related_name="successor")

    public_notes = models.TextField(blank=True)
    notes = models.TextField(blank=True)  # the player's, which storytellers can read
    storyteller_notes = models.TextField(blank=True)

    objects = CharacterQuerySet.as_manager()

    class Meta:
        ordering = ["folded_name", "id"]
        indexes = [
            models.Index(fields=["chronicle", "folded_name", "id"]),
            models.Index(fields=["chronicle", "status", "folded_name", "id"]),
            models.Index(
                fields=["chronicle", "status", "-court_status", "folded_name", "id"],
                condition=Q(listed=True),
                name="characters_by_status",
            ),
            seldom_set("rewrite_of", name="rewrites_of_a_character"),
        ]

    def __str__(self) -> str:
        return self.name

    def touches(self, fields: Collection[str] | None) -> Iterator[object]:
        yield from (self.pk, self.player_id)
        # Other players may see these.
        public = {"name", "player", "player_id", "listed", "status", "portrait", "domitor"}
        if fields is None or public & {*fields}:
            yield public_key(self.pk)

    @property
    def sheet(self) -> Sheet:
        return Sheet(self.creature, self.clan, self.chosen_discipline, self.traits)

    @property
    def public(self) -> PublicCharacter:
        return PublicCharacter(**{field: getattr(self, field) for field in PUBLIC_FIELDS})

    @property
    def status_shown(self) -> list[str]:
        return [self.get_status_display()]

    @property
    def is_active(self) -> bool:
        return self.status == Status.ACTIVE

    @property
    def is_unapproved(self) -> bool:
        return self.status in UNAPPROVED

    @property
    def ownership(self) -> Ownership:
        if not self.player:
            return Ownership.STORYTELLERS
        if self.player.left_at:
            return Ownership.LEFT
        return Ownership.PLAYED if self.player.user_id else Ownership.UNCLAIMED

    @property
    def is_storytellers(self) -> bool:
        """A visitor has no member for a player either, but is somebody's all the same."""
        return not (self.player_id or self.visitor)

    @property
    def whose(self) -> str:
        """“pia”, “Bob (not yet claimed)”, “Left by its player” or “Storyteller character”."""
        if self.visitor and not self.player_id:
            return str(_("Visitor"))
        if self.ownership == Ownership.UNCLAIMED:
            return _("%(player)s (not yet claimed)") % {"player": self.player}
        return str(self.player if self.ownership == Ownership.PLAYED else self.ownership.label)

    def is_played_by(self, member: Member) -> bool:
        return self.player_id == member.pk

    def is_open_to(self, member: Member) -> bool:
        if narration := member.narration:
            return self.pk in narration.cast
        return member.is_storyteller or self.is_played_by(member)

    def is_readable_by(self, member: Member) -> bool:
        """A domitor's player reads the sheet too, though not its notes or XP."""
        if self.is_open_to(member):
            return True
        serves = self.domitor_id and self.creature == "ghoul" and self.status in EVER_IN_PLAY
        return bool(serves and self.domitor and self.domitor.is_played_by(member))

    @property
    def is_publicly_known(self) -> bool:
        return self.listed and self.status in EVER_IN_PLAY

    def is_known_to_player(self, player_id: UUID | None) -> bool:
        return self.is_publicly_known or (player_id is not None and self.player_id == player_id)

    def is_visible_to(self, member: Member) -> bool:
        return self.is_publicly_known or self.is_readable_by(member)

    def name_for(self, member: Member) -> str:
        return self.name if self.is_visible_to(member) else str(_("somebody"))

    def name_on_sheet(self, other: "Character") -> str:
        """For text that whoever has this sheet may read, whichever member asks for it."""
        known = other.is_visible_to(Member(pk=self.player_id, playing=True))
        return other.name if known and (self.player_id or other.listed) else str(_("somebody"))

    @property
    def is_dead(self) -> bool:
        return self.status == Status.DEAD

    def trait_name(self, rules: Rules, trait: str) -> str:
        return name_on(rules, self.sheet, self.names, trait)

    def levels(self, rules: Rules, boxes: int) -> dict[Tracker, int]:
        """Her `boxes` of Health go by what is in force: see `conflicts.queries.states`."""
        return levels(rules, self.sheet, self.trackers, boxes)

    def wounds(self, rules: Rules, boxes: int) -> Wounds:
        return wounds(rules, self.sheet, self.trackers, boxes)

    def counters(self, rules: Rules) -> dict[str, int]:
        return counters(rules, self.sheet, self.trackers)


@lru_cache(256)  # an import asks for the same few on every row
def named_trait(kind: str, name: str) -> str:
    """The trait for a freely named merit, ritual and so on."""
    words = name.replace("-", " ").split()
    if all(slugify(word) or not slugify(word, allow_unicode=True) for word in words):
        slug = slugify(name)
    else:  # a word in another script tells this trait from the next
        slugs = (slugify(word) or slugify(word, allow_unicode=True) for word in words)
        slug = "-".join(filter(None, slugs))
    return f"{kind}:{slug[:80]}"
