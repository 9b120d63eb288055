from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.forms.picker import CharacterField
from characters.forms.sheet import listing_choices
from characters.models import Character, Status
from characters.queries.roster import askable, narrowed, unknown_traits
from characters.queries.successors import heir_of, possible_heirs
from chronicles.core.web.forms import Chips, DayField, Form, IdsField, ReasonField, XpField
from chronicles.models import Member, Role
from chronicles.services import invites


class RosterForm(Form):
    q = forms.CharField(label=_("Name"), required=False, widget=forms.SearchInput)
    has = forms.CharField(
        label=_("Who has, or is"),
        required=False,
        max_length=200,
        widget=forms.SearchInput({"list": "askable", "autocomplete": "off"}),
        help_text=_("Such as “Contacts (Police)”, “Siren”, “Streetwise 3; Tremere”, “Sire: Mara”."),
    )
    clan = forms.ChoiceField(label=_("Clan"), required=False)
    discipline = forms.ChoiceField(label=_("Has Discipline"), required=False)
    dots = forms.TypedChoiceField(
        label=_("At least"), choices=[(n, "●" * n) for n in range(1, 6)], coerce=int, required=False
    )
    can_teach = forms.ChoiceField(label=_("Can teach"), required=False)
    status = forms.ChoiceField(
        label=_("State"), choices=[("", _("Any")), *Status.choices], required=False
    )

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.member, rules = member, member.rules
        disciplines = listing_choices(rules.disciplines.values())
        taught = [x for x in rules.disciplines.values() if x.needs_teacher]
        self.set_choices(
            clan=listing_choices(rules.clans.values()),
            discipline=disciplines,
            can_teach=listing_choices(taught),
        )

    def characters(self) -> Any:
        self.is_valid()  # a filter that makes no sense is shown as an error, and left out
        return narrowed(self.member, **{k: v for k, v in self.cleaned_data.items() if v})

    def is_narrowed(self) -> bool:
        return any(self.data.get(name) for name in self.fields if name not in ("q", "dots"))

    def askable(self) -> list[str]:
        return askable(self.member.rules)

    def unknown_traits(self) -> list[str]:
        return unknown_traits(self.member, self.cleaned_data.get("has", ""))


class AwardForm(Form):
    amount = XpField(label=_("XP"), help_text=_("Halves and fifths are fine. Less than 0 deducts."))
    reason = ReasonField()
    everyone = forms.BooleanField(label=_("Every active player character"), required=False)
    characters = IdsField(required=False)
    override = ReasonField(required=False)

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.member = member

    def clean(self) -> None:
        """The page offers only those in play, and may have been open for a while."""
        ticked = self.cleaned_data.get("characters", [])
        gone = Character.objects.open_to(self.member).filter(pk__in=ticked)
        if names := ", ".join(x.name for x in gone.exclude(status=Status.ACTIVE)):
            self.add_error(None, _("Nothing is awarded yet. No longer in play: %s.") % names)


class InviteForm(Form):
    role = forms.ChoiceField(
        label=_("Role"), choices=Role.choices, initial=Role.PLAYER, widget=Chips
    )
    days = forms.IntegerField(
        label=_("Days until it expires"), min_value=1, max_value=365, initial=invites.DAYS
    )

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        if not member.is_admin:
            del self.fields["role"]
        self.fields["character"] = CharacterField(
            member,
            Character.objects.open_to(member).claimable(),
            label=_("Comes with a character"),
            required=False,
            help_text=_("Then it works once. A plain player’s invite lets in a whole room."),
        )


class TrackerForm(Form):
    tracker = forms.SlugField()
    step = forms.IntegerField(min_value=-1, max_value=1)


class DeathForm(Form):
    died_on = DayField(label=_("Date of death"), required=False)
    cause_of_death = ReasonField(
        label=_("Cause of death"), required=False, help_text=_("Her player can read it.")
    )


class HeirForm(Form):
    def __init__(self, data: Any, member: Member, dead: Character) -> None:
        heir = heir_of(dead)
        super().__init__(data, initial={"heir": heir})
        self.summary = [heir] if heir else []
        self.fields["heir"] = CharacterField(
            member,
            possible_heirs(member, dead),
            kept=heir,
            label=_("Successor"),
            required=False,
            help_text=_("She gets the share of XP. With none, it waits for the player’s next."),
        )


class AsOfForm(Form):
    as_of = DayField(label=_("See the sheet as of"))


class ListedField(forms.TypedChoiceField):
    """For a new character, whose default the service decides, as it does for the API."""

    def __init__(self) -> None:
        super().__init__(
            label=_("Listed: other players see the name and public notes"),
            choices=[("", _("If it has a player")), ("on", _("Yes")), ("off", _("No"))],
            coerce=lambda choice: choice == "on",
            empty_value=None,
            required=False,
        )

    def prepare_value(self, value: object) -> object:
        return value or ""  # a blank character's False is no choice
