from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s

from characters.models import Character
from characters.models.character import named_trait
from characters.queries.story import STORY_NAMES
from chronicles.models import Role
from disciplines.models import GapRequest
from disciplines.queries.buyer import Buyer
from disciplines.queries.gaps import GapCase, may_have_gaps, untold, waiting_gaps
from disciplines.services import gaps as services
from rulebook.character.sheet import BLANK
from rulebook.learning import gaps
from rulebook.learning.prices import RITUAL_KINDS
from web.common.api import ChronicleViewSet, extra_route, route
from web.common.serializers import Overrulable, Reason, Ref, Serializer, Shown, Summary
from web.downtime.api.periods import Named
from web.learning.api.plans import Refusal
from web.sheets.api import serializers

CHOICES = ("sect", "predator_type", "covenant", "mask", "dirge")


def _slugs(**options: Any) -> s.ListField:
    return s.ListField(child=s.CharField(max_length=80), **options)


class GapAnswers(serializers.NewCharacter):
    """Only what is to be added. It replaces whatever was sent before."""

    def get_fields(self) -> dict[str, Any]:
        fields = super().get_fields()
        return {name: fields[name] for name in ("generation", *CHOICES, *STORY_NAMES)} | {
            "powers": _slugs(required=False, max_length=services.MAX_ANSWERS),
            "ritual": serializers.OptionalSlug(),
            "ceremony": serializers.OptionalSlug(),
            "specialties": _slugs(required=False, max_length=40, help_text="“Law (Academics)”"),
        }


class SentGaps(Serializer):
    character = s.UUIDField(source="request.character_id")
    name = s.CharField(source="character.name")
    lines = s.ListField(child=s.CharField(), help_text="What it would add, in words.")
    note = s.CharField(source="request.note", allow_blank=True, help_text="Why it was sent back.")
    refusals = Refusal(many=True, source="filled.refusals")
    flags = Refusal(many=True)
    shown = Summary(source="summary")

    def to_representation(self, request: GapRequest) -> dict[str, Any]:
        return super().to_representation(GapCase(self.member, request))


class EmptyDots(Serializer):
    discipline = s.CharField()
    dots = s.ListField(child=s.IntegerField(), help_text="Each brings a power up to its level.")
    powers = _slugs()


@extend_schema_field({"type": "object", "additionalProperties": {"type": "array", "items": {}}})
class Options(s.DictField):
    pass


class SheetGaps(Serializer):
    powers = EmptyDots(many=True)
    choices = Options(help_text="By field, such as `sect` or `generation`, what it may be.")
    specialties = s.ListField(child=_slugs(), help_text="For each, the Skills that it may be in.")
    story = _slugs(help_text="The fields that are empty.")
    sent = SentGaps(allow_null=True)

    def to_representation(self, character: Character) -> dict[str, Any]:
        rules = self.member.rules
        is_open = may_have_gaps(character)
        sheet = Buyer(rules, character).sheet if is_open else BLANK
        empty = gaps.empty_dots(rules, sheet)
        entries = gaps.open_choices(rules, sheet)
        entries |= {kind: gaps.free_rituals(rules, sheet, kind) for kind in RITUAL_KINDS}
        choices: dict[str, list[Any]] = {"generation": gaps.open_generations(rules, sheet)}
        choices |= {kind: [x.slug for x in each] for kind, each in entries.items()}
        facts = {
            "powers": [
                {"discipline": slug, "dots": empty[slug], "powers": [x.slug for x in powers]}
                for slug, powers in gaps.powers_to_pick(rules, sheet).items()
            ],
            "choices": {kind: options for kind, options in choices.items() if options},
            "specialties": gaps.open_specialties(rules, sheet),
            "story": untold(rules, character) if is_open else [],
            "sent": GapRequest.objects.filter(character=character).first(),
        }
        return super().to_representation(facts)


class GapApproval(Overrulable, Shown):
    pass


class GapNote(Shown):
    reason = Reason()


class SeenGaps(Shown):
    character = Ref(Character.objects.open_to)


class ManyGaps(Serializer):
    sheets = SeenGaps(many=True, max_length=100)  # type: ignore[call-arg]


class GapOutcome(Serializer):
    character = s.UUIDField()
    left = s.CharField(allow_blank=True, help_text="Why not. Empty if it was approved.")


class GapOutcomes(Serializer):
    outcomes = GapOutcome(many=True)


class Gaps(ChronicleViewSet):
    """What sheets in play lack and may have for nothing. `{id}` is the character's."""

    def _one(self) -> Character:
        return self.find(Character.objects.open_to(self.member))

    @route(gives=SentGaps, many=True)
    def list(self) -> Any:
        """Those that wait for approval."""
        return waiting_gaps(self.member)

    @route(gives=SheetGaps)
    def retrieve(self) -> Character:
        return self._one()

    @extra_route("post", GapAnswers, SentGaps)
    def send(self, **fields: Any) -> GapRequest:
        names = {named_trait("specialty", x): x for x in fields.get("specialties", ())}
        traits = dict.fromkeys([*names, *(f"power:{x}" for x in fields.get("powers", ()))], 1)
        traits |= {f"{x}:{fields[x]}": 1 for x in (*CHOICES, *RITUAL_KINDS) if fields.get(x)}
        if fields.get("generation"):
            traits["generation"] = fields["generation"]
        told = {part: fields[part] for part in STORY_NAMES if part in fields}
        return services.send_gaps(self.member, self._one(), traits, told, names)

    @extra_route("post")
    def withdraw(self) -> None:
        services.withdraw_gaps(self.member, self._one())

    @extra_route("post", GapNote, SentGaps, path="return", name="return", role=Role.STORYTELLER)
    def send_back(self, **fields: Any) -> GapRequest:
        return services.return_gaps(self.member, self._one(), **fields)

    @extra_route("post", GapApproval, Named, role=Role.STORYTELLER)
    def approve(self, **fields: Any) -> Character:
        return services.approve_gaps(self.member, self._one(), **fields)

    @extra_route(
        "post", ManyGaps, GapOutcomes, detail=False, path="approve-many", role=Role.STORYTELLER
    )
    def approve_many(self, sheets: Any) -> dict[str, Any]:
        """It leaves any that is flagged, your own, or changed since its `shown`."""
        shown = {x["character"].pk: x.get("shown") for x in sheets}
        outcomes = services.approve_all_gaps(self.member, shown).items()
        return {"outcomes": [{"character": x.pk, "left": why} for x, why in outcomes]}
