from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.models.character import EVER_IN_PLAY
from chronicles.models import Member
from disciplines.models import DowntimeAction
from story.models import Group, Notice, Plot
from story.queries.notices import Audience, traits_in_words
from story.queries.plots import linkable
from web.common.forms import Chips, DayField, Form, ManyChips, MarkdownField, TextField
from web.common.merging import MergingForm
from web.common.picker import CharacterField, CharactersField, Ticks
from web.court.forms.court import GameField

RECENT = 60  # of each kind, offered to a plot. An older one is linked from its own page
LINK_NAMES = {
    "characters": _("Characters"),
    "groups": _("Groups"),
    "actions": _("Actions"),
    "notices": _("Notices and rumours"),
    "items": _("Items"),
    "games": _("Games"),
}
RULES = {
    "everyone": _("Everybody"),
    "characters": _("By name"),
    "groups": _("By group"),
    "game": _("Who came"),
    "has": _("By trait"),
}


def _ticks(label: Any, choices: Any) -> forms.Field:
    return forms.TypedMultipleChoiceField(
        label=label, choices=choices, coerce=UUID, required=False, widget=Ticks
    )


class AudienceForm(Form):
    rule = forms.MultipleChoiceField(
        label=_("To"),
        choices=list(RULES.items()),
        widget=ManyChips,
        error_messages={"required": _("Choose whom it goes to.")},
    )
    has = forms.CharField(
        label=_("Who has, or is"),
        max_length=200,
        required=False,
        help_text=_("Such as “Streetwise 3”, “Contacts (Police)” or “Nosferatu; Auspex 2”."),
    )

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        chosen = [*map(UUID, self.initial.get("characters", ()))]
        self.fields["characters"] = CharactersField(member, chosen, label=_("Characters"))
        groups = Group.objects.visible_to(member).order_by("name").values_list("pk", "name")
        self.fields["groups"] = _ticks(_("Groups"), list(groups))
        self.fields["game"] = GameField(member)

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
    text = TextField(label=_("What they read"), rows=5)
    rumour = forms.BooleanField(label=_("It is a rumour"), required=False)

    @staticmethod
    def initial_for(member: Member, notice: Notice) -> dict[str, Any]:
        to = dict(notice.audience)
        if to.pop("having", None):
            to["has"] = traits_in_words(member, Audience.model_validate(notice.audience))
        return vars(notice) | to | {"rule": list(to)}

    def written(self) -> dict[str, Any]:
        return {x: self.cleaned_data[x] for x in ("text", "rumour", "truth", "source")}


def _label(record: Any) -> str:
    if isinstance(record, DowntimeAction):
        return f"{record.character}: {Truncator(record.text[:100]).chars(70)}"
    return Truncator(record.text[:100]).chars(80) if isinstance(record, Notice) else str(record)


class PlotForm(MergingForm):
    name = forms.CharField(label=_("Name"), max_length=120)
    state = forms.ChoiceField(label=_("State"), choices=Plot.State.choices, widget=Chips)
    text = MarkdownField(label=_("What is going on"), rows=8)

    def __init__(self, data: Any, member: Member, plot: Plot | None) -> None:
        links = {x: list(getattr(plot, x).all()) if plot else [] for x in LINK_NAMES}
        initial = vars(plot or Plot()) | {
            kind: [x.pk for x in some] for kind, some in links.items()
        }
        super().__init__(data, initial=initial)
        for kind, found in linkable(member).items():
            if kind == "characters":
                self.fields[kind] = CharactersField(member, initial[kind], label=LINK_NAMES[kind])
                continue
            found = found.select_related("character") if kind == "actions" else found
            offered = dict.fromkeys([*links[kind], *found.order_by("-created_at", "id")[:RECENT]])
            self.fields[kind] = _ticks(LINK_NAMES[kind], [(x.pk, _label(x)) for x in offered])

    def links(self) -> list[forms.BoundField]:
        return [self[kind] for kind in LINK_NAMES]


class PlotNoteForm(Form):
    text = TextField(label=_("A new note"), rows=3)
    day = DayField(label=_("Date"), required=False)


class LinkForm(Form):
    kind = forms.ChoiceField(choices=[(x, x) for x in LINK_NAMES])
    id = forms.UUIDField()

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        open_ = Plot.objects.visible_to(member).filter(
            state__in=(Plot.State.IDEA, Plot.State.RUNNING)
        )
        self.fields["plot"] = forms.ModelChoiceField(
            open_.only("name"), label=_("Plot"), empty_label="—"
        )


class MemoryForm(MergingForm):
    believes = TextField(label=_("What the character believes"), required=False)
    truth = TextField(label=_("What is true"), required=False, rows=3)
    day = DayField(label=_("When they believe it happened"), required=False)

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        anybody = Character.objects.open_to(member).filter(status__in=EVER_IN_PLAY)
        self.fields["altered_by"] = CharacterField(
            member, anybody, label=_("Altered by"), required=False
        )
