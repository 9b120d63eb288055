from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member
from story.models import Group, Notice
from story.queries.notices import Audience, traits_in_words
from web.common.forms import ManyChips, TextField
from web.common.merging import MergingForm
from web.common.picker import CharactersField
from web.court.forms.court import GameField
from web.sheets.forms.who_has import WhoHasForm
from web.story.forms.ticks import ticks_field

RULES = {
    "everyone": _("Everybody"),
    "characters": _("By name"),
    "groups": _("By group"),
    "game": _("Who came"),
    "coming": _("Who is coming"),
    "has": _("By trait"),
}


class AudienceForm(WhoHasForm):
    rule = forms.MultipleChoiceField(
        label=_("To"),
        choices=list(RULES.items()),
        widget=ManyChips,
        error_messages={"required": _("Choose whom it goes to.")},
    )

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        self.rules = member.rules
        chosen = [*map(UUID, self.initial.get("characters", ()))]
        self.fields["characters"] = CharactersField(member, chosen, label=_("Characters"))
        groups = Group.objects.visible_to(member).order_by("name").values_list("pk", "name")
        self.fields["groups"] = ticks_field(_("Groups"), list(groups))
        self.fields["game"] = GameField(member)
        self.fields["coming"] = GameField(member, _("Who has said yes to"))

    def clean(self) -> None:
        super().clean()
        for rule in self.cleaned_data.get("rule", ()):
            if not self.cleaned_data.get(rule, True):
                message = _("Say whom you mean by “%(rule)s”, or untick it.")
                self.add_error(rule, message % {"rule": RULES[rule]})

    def to(self) -> dict[str, Any]:
        chosen = {rule: self.cleaned_data.get(rule, True) for rule in self.cleaned_data["rule"]}
        return {rule: getattr(x, "pk", x) for rule, x in chosen.items()}

    def as_query(self) -> str:
        return urlencode(self.to(), doseq=True)


class TruthForm(MergingForm):
    truth = TextField(label=_("What is true"), required=False, rows=3)
    source = forms.CharField(label=_("Who spreads it"), max_length=500, required=False)


class NoticeForm(AudienceForm, TruthForm):
    text = TextField(label=_("What the players read"), rows=5)
    rumour = forms.BooleanField(label=_("It is a rumour"), required=False)

    @staticmethod
    def initial_for(member: Member, notice: Notice) -> dict[str, Any]:
        to = dict(notice.audience)
        if to.pop("having", None):
            to["has"] = traits_in_words(member, Audience.model_validate(notice.audience))
        return vars(notice) | to | {"rule": list(to)}

    def written(self) -> dict[str, Any]:
        return {x: self.cleaned_data[x] for x in ("text", "rumour", "truth", "source")}
