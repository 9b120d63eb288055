from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.queries import story
from characters.services.sheets import FIELDS
from chronicles.models import Member
from disciplines.queries.shelf import ShelfItem
from web.common.forms import Form
from web.drafts.forms.cards import show_as_cards
from web.drafts.forms.drafts import DotsForm
from web.sheets.forms.editing import NEW_DETAIL
from web.sheets.forms.sheet import listing_choices


class TakeForm(Form):
    name = forms.CharField(label=_("Your character’s name"), max_length=120)


class NewReadyMadeForm(Form):
    concept = forms.CharField(
        label=_("Who is it, in one line?"),
        max_length=200,
        help_text=_("Such as “A bouncer who owes the Prince”. The player gives the name."),
    )
    clan = forms.ChoiceField(label=_("Clan"))

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        clans = listing_choices(member.rules.clans.values(), offers=lambda x: x.is_offered)
        self.set_choices(clan=clans[1:])
        show_as_cards(member.rules, self.fields["clan"], "clan")


class ReadyMadeForm(DotsForm):
    """All the steps of making a character, but for her name and notes. Her clan is fixed."""

    def __init__(self, data: Any, member: Member, item: ShelfItem) -> None:
        super().__init__(data, member, item.character)
        for name in ("creature", *NEW_DETAIL, *set(FIELDS) - story.STORY_NAMES.keys()):
            self.fields.pop(name, None)
        self.fields["clan"].disabled = True

    def merge(self) -> dict[str, list[str]]:
        if self.is_bound:
            self.sent["clan"] = self.character.clan
        return super().merge()

    def told(self) -> story.Story:
        return {part: text for part, text in self.edits().items() if part in story.STORY_NAMES}
