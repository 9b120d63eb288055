import json
from copy import copy
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from characters.forms.sheet import SheetForm, listing_choices
from characters.models import Character
from characters.services.sheets import DRAFT_FIELDS, FIELDS
from chronicles.core.web.forms import Form
from chronicles.models import Member
from rulebook.character.sheet import IDENTITY, Sheet, is_thin_blooded, is_trait, starting_sheet
from rulebook.learning.creation import free_kinds


class NewDraftForm(Form):
    name = forms.CharField(label=_("Name"), max_length=120)
    clan = forms.ChoiceField(
        label=_("Clan"), required=False, help_text=_("You can change it later, and lose nothing.")
    )

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.set_choices(clan=listing_choices(member.rules.clans.values()))


class DotsForm(SheetForm):
    """The sheet, less what a new character does not choose. An imported extra can be removed."""

    def add_fields(self) -> None:
        super().add_fields()
        rules, sheet = self.member.rules, self.character.sheet
        usual = starting_sheet(rules, "vampire", sheet.clan)
        given = [x for x in ("creature", "potency", "humanity") if sheet.value(x) == usual.value(x)]
        unused = [x for x in rules.ruleset.named_kinds if not sheet.of_kind(x)]
        for_xp = [f"named:{kind}" for kind in unused if kind not in free_kinds(rules)]
        for name in ("player", "listed", "storyteller_notes", "reason", *given, *for_xp):
            del self.fields[name]
        if not self.fields.get("powers:", forms.Field()).initial:
            self.fields.pop("powers:", None)  # Devotions

    @classmethod
    def as_left(cls, typed: str, member: Member, character: Character) -> "DotsForm | None":
        """What the player typed and did not save. What has been saved since, anywhere, wins."""
        data = QueryDict(typed, mutable=True)
        if not typed or data.get("by", str(member.pk)) != str(member.pk):  # an earlier player's
            return None
        if "seen" in data:  # the first release kept the sheet of that time as JSON
            then, values = copy(character), json.loads(data.getlist("seen")[0])
            vars(then).update({k: x for k, x in values.items() if k in (*DRAFT_FIELDS, *IDENTITY)})
            then.traits = {k: x for k, x in values.items() if is_trait(member.rules, k)}
            data["opened"] = cls(None, member, then).stored()
        left = cls(data, member, character)
        conflicts, data = left.merge(), left.data.copy()  # type: ignore[attr-defined]
        for name, theirs in conflicts.items():
            data.setlist(name, theirs)
        data["opened"] = left.stored()
        form = cls(data, member, character)
        return form if form.to_keep() else None

    def to_keep(self) -> str:
        """Empty when nothing has been changed."""
        fields = [(name, self.data.getlist(name)) for name in self.fields]  # type: ignore[attr-defined]
        fields += [
            ("by", [str(self.member.pk)]),
            ("opened", [self.data.get("opened") or self.stored()]),
        ]
        return urlencode(fields, doseq=True) if self.errors or self.edits() else ""

    def is_thin_blooded(self) -> bool:
        return is_thin_blooded(self.member.rules, Sheet(clan=self["clan"].value() or ""))

    def so_far(self) -> Sheet:
        """The sheet as it is typed, without the fields that are not valid yet."""
        self.is_valid()
        typed = {key: [None, x] for key, x in self.as_typed().items() if key not in FIELDS}
        sheet = self.character.sheet.after(typed)
        if "potency" in self.fields:
            return sheet
        return sheet.with_ratings(
            {"potency": starting_sheet(self.member.rules, clan=sheet.clan).potency}
        )
