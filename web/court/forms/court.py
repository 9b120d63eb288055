from typing import Any

from django import forms
from django.utils.formats import date_format
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import GameDate, Member
from rulebook.story.boons import MAX_STATUS, MOVES
from story.models import Boon, Group
from web.common.forms import Chips, Form, LinesField, MarkdownField, ReasonField
from web.common.merging import MergingForm
from web.common.picker import CharacterField, CharactersField
from web.sheets.forms.sheet import listing_choices


class GroupField(forms.ModelChoiceField[Group]):
    def __init__(self, member: Member, label: Any = _("Group")) -> None:  # noqa: B008 (lazy)
        groups = Group.objects.visible_to(member).only("name").order_by("name")
        super().__init__(groups, label=label, required=False, empty_label="—")


class GameField(forms.ModelChoiceField[GameDate]):
    def __init__(self, member: Member, label: Any = _("Game")) -> None:  # noqa: B008 (lazy)
        games = member.chronicle.games.only("chronicle", "name", "date")
        super().__init__(games, label=label, required=False, empty_label="—")

    def label_from_instance(self, game: GameDate) -> str:
        return f"{game}, {date_format(game.date)}"


class GroupForm(MergingForm):
    name = forms.CharField(label=_("Name"), max_length=120)
    kind = forms.ChoiceField(label=_("Kind"), choices=Group.Kind.choices, widget=Chips)
    secret = forms.BooleanField(
        label=_("Secret: only its members’ players and storytellers know of it"), required=False
    )
    keeps_court = forms.BooleanField(
        label=_("Whoever holds this office acts as the Harpy"),
        required=False,
        help_text=_("Its holder rules on public boons, and sets status and titles."),
    )
    description = MarkdownField(label=_("Description"), rows=3)

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        chosen = self.initial.get("members", ())
        self.fields["members"] = CharactersField(member, chosen, label=_("Members"))


class BoonForm(Form):
    reason = ReasonField(
        label=_("What for"), required=False, help_text=_("Whoever sees the boon reads this.")
    )
    secret = forms.BooleanField(
        label=_("Secret: only the two sides and storytellers see it"), required=False
    )
    level = forms.ChoiceField(choices=Boon.Level.choices)
    override = ReasonField(required=False)

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["debtor"] = CharacterField(member, label=_("Who owes it"))
        self.fields["creditor"] = CharacterField(member, label=_("To whom"))


class MoveForm(Form):
    move = forms.ChoiceField(choices=[(x, x) for x in MOVES])
    note = ReasonField(label=_("Note"), required=False)
    override = ReasonField(required=False)

    def __init__(self, data: Any, member: Member, boon: Boon | None = None) -> None:
        super().__init__(data)
        parties = [boon.creditor_id, boon.debtor_id] if boon else []
        others = Character.objects.visible_to(member).active().exclude(pk__in=parties)
        self.fields["to"] = CharacterField(member, others, label=_("New creditor"), required=False)


class StandingForm(Form):
    court_status = forms.TypedChoiceField(
        label=_("Status"), choices=[(n, n) for n in range(MAX_STATUS + 1)], coerce=int, widget=Chips
    )
    titles = LinesField(
        label=_("Titles"), required=False, rows=2, max_length=2000, help_text=_("One a line.")
    )
    reason = ReasonField(required=False, help_text=_("Everybody can read it."))
    override = ReasonField(required=False)


class DeclarationForm(Form):
    clan = forms.ChoiceField(
        label=_("Clan, as declared at court"),
        required=False,
        help_text=_("Everybody sees it, and it need not be true."),
    )

    def __init__(self, data: Any, member: Member, declared: str = "") -> None:
        super().__init__(data, initial={"clan": declared})
        self.set_choices(
            clan=listing_choices(member.rules.clans.values(), declared, lambda x: True)
        )
