"""These shapes describe the catalogue. The rulebook's own models check the values."""

from collections.abc import Sequence
from typing import Any, get_args

from drf_spectacular.utils import extend_schema_field
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core.core_schema import NullableSchema
from rest_framework import serializers as s

from chronicles.models import Role
from chronicles.queries.settings import listing_or_404, listings
from chronicles.services import catalogue
from rulebook.core.words import answers
from rulebook.play.natures import natures_of
from rulebook.rulesets import catalogue as rulebook_catalogue
from rulebook.rulesets import modifiers, sentences
from rulebook.rulesets.catalogue import MAX_SUMMARY, Action, Mark, NatureName
from rulebook.rulesets.modifiers import MAX_EACH
from web.common.api import ChronicleViewSet, extra_route, route
from web.common.serializers import Serializer


def _slug(**options: Any) -> s.CharField:
    return s.CharField(max_length=80, **options)


def _text(**options: Any) -> s.CharField:
    return s.CharField(required=False, allow_blank=True, **options)


def _lines(example: str) -> s.ListField:
    return s.ListField(child=s.CharField(), required=False, max_length=10, help_text=example)


def _maybe(*choices: str) -> s.ChoiceField:
    return s.ChoiceField(choices, required=False, allow_null=True)


class Clause(s.JSONField):
    """A reply leaves out whatever is at its default."""

    def to_representation(self, value: Any) -> Any:
        return value.model_dump(mode="json", exclude_defaults=True)


class OpenApi30(GenerateJsonSchema):
    """Our schema's version of OpenAPI has no type `null`."""

    def nullable_schema(self, schema: NullableSchema) -> JsonSchemaValue:
        return {**self.generate_inner(schema["schema"]), "nullable": True}


@extend_schema_field(modifiers.Modifier.model_json_schema(schema_generator=OpenApi30))
class Modifier(Clause):
    pass


@extend_schema_field(modifiers.Outcome.model_json_schema(schema_generator=OpenApi30))
class Outcome(Clause):
    pass


class Entry(Serializer):
    slug = _slug(required=False, help_text="Made from the name if absent. It never changes.")
    name = s.CharField(max_length=80)
    summary = _text(
        max_length=MAX_SUMMARY,
        help_text="One line. Those that we ship are model-labelled. Send a blank one for ours.",
    )


class Listing(Entry):
    notes = s.CharField(required=False, allow_blank=True)
    retired = s.BooleanField(required=False)
    availability = s.ChoiceField(get_args(rulebook_catalogue.Availability), required=False)
    page = _text(help_text="In the chronicle’s own copy of the book.")
    modifiers = s.ListField(child=Modifier(), required=False, max_length=MAX_EACH)
    outcomes = s.ListField(child=Outcome(), required=False, max_length=MAX_EACH)
    does = s.SerializerMethodField(help_text="Its modifiers and outcomes, as sentences.")

    def get_does(self, instance: rulebook_catalogue.Listing) -> list[str]:
        return sentences.of_entry(self.member.rules, instance)


class ConditionEntry(Listing):
    """What a Condition does to whoever has it."""

    unnoticed = s.BooleanField(
        required=False, help_text="By its bearer, unless she knows of the power that gave it."
    )


class GearEntry(Listing):
    attacks = s.ListField(child=_slug(), required=False, help_text="Skills. With none, it is worn.")


class Clan(Listing):
    disciplines = s.ListField(child=_slug(), required=False)
    blood = s.ChoiceField(["clan", "caitiff", "thin"], required=False)
    bane = _text()
    compulsion = _text()
    favoured = s.ListField(child=_slug(), required=False, help_text="Attributes.")


class Discipline(Listing):
    type = s.ChoiceField(["mental", "social", "physical"], required=False)
    masquerade_risk = s.CharField(required=False, allow_blank=True)
    resonance = _slug(required=False)
    needs_teacher = s.BooleanField(required=False)
    price = _maybe("alchemy", "sorcery")
    rites = _maybe("ritual", "ceremony", "rite")


class Dots(Serializer):
    discipline = _slug()
    dots = s.IntegerField()


class Power(Listing):
    kind = s.ChoiceField(["power", "devotion", "rite"], required=False)
    discipline = _slug(required=False, allow_null=True)
    level = s.IntegerField(required=False)
    amalgam = Dots(required=False, allow_null=True)
    prerequisite_powers = s.ListField(
        child=s.ListField(child=_slug()), required=False, help_text="One from each inner list."
    )
    prerequisite_dots = s.ListField(
        child=Dots(many=True), required=False, help_text="One from each inner list."
    )
    xp = s.IntegerField(required=False, help_text="A Devotion's price.")
    action = _maybe(*get_args(Action))
    rouse_checks = s.IntegerField(required=False)
    optional_rouse_checks = s.IntegerField(required=False, help_text="For some of its uses.")
    stains = s.IntegerField(required=False)
    remark = _text(help_text="Where its cost or duration varies.")
    vitae = s.ListField(child=s.IntegerField(), required=False, help_text="[least, most]")
    willpower = s.ListField(child=s.IntegerField(), required=False, help_text="[least, most]")
    traits = s.ListField(child=_slug(), required=False, help_text="The user’s pool: 4 at most.")
    against = s.ListField(child=_slug(), required=False, help_text="The target’s, likewise.")
    attack = _slug(required=False, allow_null=True, help_text="The Skill, if it is an attack.")
    difficulty = s.IntegerField(required=False, allow_null=True)
    harder_by = _slug(required=False, allow_null=True, help_text="A trait of the user’s.")
    challenge_remark = _text()
    attribute = _slug(required=False, allow_null=True)
    skill = _slug(required=False, allow_null=True)
    pool_disciplines = s.ListField(child=_slug(), required=False)
    pool_takes = s.ChoiceField(["higher", "lower"], required=False)
    opposition = _maybe("contested", "resisted")
    opposed_attribute = _slug(required=False, allow_null=True)
    target_successes = s.IntegerField(required=False)
    duration = s.CharField(required=False, allow_null=True)
    words = _text(help_text="What its words are called, such as “Command”, if it has any.")
    marks = s.ListField(child=s.ChoiceField(get_args(Mark)), required=False)
    natures = s.ListField(
        child=s.ChoiceField(get_args(NatureName)),
        required=False,
        allow_null=True,
        help_text="These decide what it clashes with. Send null for the ruleset’s own.",
    )

    def to_representation(self, instance: Any) -> dict[str, Any]:
        natures = natures_of(self.member.chronicle.rules, instance)
        return super().to_representation(instance) | {"natures": natures}


class TraitChange(Listing):
    slug = _slug(read_only=True)
    category = _text(help_text="An advantage’s Background, a level’s loresheet, and so on.")
    dots = s.ListField(child=s.IntegerField(), required=False, help_text="The legal ratings.")
    repeatable = s.BooleanField(required=False)
    needs_sphere = s.BooleanField(required=False)
    labelled = s.BooleanField(required=False, help_text="It takes a label, though held once.")
    prerequisites = _lines("All are needed. Such as “Wits 3 or Dexterity 3”, “not Ventrue”.")
    excludes = _lines("Names.")
    grants = _lines("Of a predator type or a loresheet. Such as “Herd or Fame 3”.")
    figures = _text()
    humanity = s.IntegerField(required=False, help_text="What a predator type adds.")
    max_potency = s.IntegerField(required=False, help_text="A predator type’s limit, or 0.")
    levels = _lines("What each dot is called.")


class Trait(TraitChange):
    trait = s.CharField(
        source="key",
        required=False,
        max_length=80,
        help_text="Such as `merit:iron-gullet`. A new one takes this, or `kind` and `name`.",
    )
    kind = _slug(required=False)


class TraitQuery(Serializer):
    kind = _slug(required=False)
    q = _text(help_text="Words in the name.")


class Traits(ChronicleViewSet):
    """Merits, flaws, Backgrounds and the other lists, with the chronicle's changes."""

    lookup_value_converter = "str"
    lookup_url_kwarg = "trait"

    @route(gives=Trait, many=True, query=TraitQuery)
    def list(self, kind: str = "", q: str = "") -> Sequence[rulebook_catalogue.Trait]:
        lists = self.member.rules.traits
        return [x for x in (lists.of_kind(kind) if kind else lists.values()) if answers(x.name, q)]

    @route(gives=Trait)
    def retrieve(self) -> rulebook_catalogue.Listing:
        return listing_or_404(self.member, "traits", self.kwargs["trait"])

    @route(Trait, Trait, status=201, role=Role.STORYTELLER)
    def create(self, key: str = "", **facts: Any) -> rulebook_catalogue.Listing:
        kind, _colon, slug = key.partition(":")
        return catalogue.add_listing(self.member, "traits", {"kind": kind, "slug": slug} | facts)

    @route(TraitChange, Trait, role=Role.STORYTELLER)
    def partial_update(self, **facts: Any) -> rulebook_catalogue.Listing:
        return catalogue.correct_listing(self.member, "traits", self.kwargs["trait"], facts)

    @extra_route("post", gives=Trait, role=Role.STORYTELLER)
    def restore(self) -> rulebook_catalogue.Listing:
        """Back to the figures that Seneschal ships."""
        return catalogue.restore_figures(self.member, "traits", self.kwargs["trait"])


def viewset(kind: str, shape: type[Listing]) -> type[ChronicleViewSet]:
    class Listings(ChronicleViewSet):
        """The ruleset's catalogue, with the chronicle's additions and corrections."""

        lookup_value_converter = "slug"
        lookup_url_kwarg = "slug"

        @route(gives=shape, many=True)
        def list(self) -> Sequence[rulebook_catalogue.Listing]:
            return [*listings(self.member, kind).values()]

        @route(gives=shape)
        def retrieve(self) -> rulebook_catalogue.Listing:
            return listing_or_404(self.member, kind, self.kwargs["slug"])

        @route(shape, shape, status=201, role=Role.STORYTELLER)
        def create(self, **facts: Any) -> rulebook_catalogue.Listing:
            return catalogue.add_listing(self.member, kind, facts)

        @route(shape, shape, role=Role.STORYTELLER)
        def partial_update(self, **facts: Any) -> rulebook_catalogue.Listing:
            return catalogue.correct_listing(self.member, kind, self.kwargs["slug"], facts)

        @extra_route("post", gives=shape, role=Role.STORYTELLER)
        def restore(self) -> rulebook_catalogue.Listing:
            """Back to the figures that Seneschal ships."""
            return catalogue.restore_figures(self.member, kind, self.kwargs["slug"])

    return Listings
