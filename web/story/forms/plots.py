from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member, User
from chronicles.queries.members import staff_by_role
from disciplines.models import DowntimeAction
from story.models import Notice, Plot
from story.queries.plots import linkable
from web.common.forms import Chips, DayField, Form, MarkdownField, TextField
from web.common.merging import MergingForm
from web.common.picker import CharactersField
from web.story.forms.ticks import ticks_field

RECENT = 60  # of each kind, offered to a plot. An older one is linked from its own page
LINK_NAMES = {
    "characters": _("Characters"),
    "groups": _("Groups"),
    "actions": _("Actions"),
    "notices": _("Notices and rumours"),
    "items": _("Items"),
    "games": _("Games"),
}


def _start(text: str, letters: int) -> str:
    """Django's `Truncator` looks at each letter, which is slow for 120 labels."""
    return text if len(text) <= letters else f"{text[: letters - 1]}…"


def _label(record: Any) -> str:
    if isinstance(record, DowntimeAction):
        return f"{record.character}: {_start(record.text, 70)}"
    return _start(record.text, 80) if isinstance(record, Notice) else str(record)


def _person(who: Member) -> str:
    return str(who) if who.user_id else _("%(who)s (no account)") % {"who": who}


class PlotForm(MergingForm):
    name = forms.CharField(label=_("Name"), max_length=120)
    state = forms.ChoiceField(label=_("State"), choices=Plot.State.choices, widget=Chips)
    text = MarkdownField(label=_("What is going on"), rows=8)

    def __init__(self, data: Any, member: Member, plot: Plot | None) -> None:
        links = {x: list(getattr(plot, x).all()) if plot else [] for x in LINK_NAMES}
        initial = vars(plot or Plot()) | {
            kind: [x.pk for x in some] for kind, some in links.items()
        }
        hidden_from = list(plot.hidden_from.select_related("user")) if plot else []
        initial["hidden_from"] = [x.pk for x in hidden_from]
        super().__init__(data, initial=initial)
        # An export brings people without their accounts. Each joins again under her old name.
        names = [User.handle_of(x.known_as) for x in hidden_from if x.known_as]
        rejoined = Member.objects.visible_to(member).filter(user__handle__in=names)
        people = dict.fromkeys([*staff_by_role(member), *rejoined, *hidden_from])
        self.fields["hidden_from"] = ticks_field(
            _("Hidden from"), [(x.pk, _person(x)) for x in people]
        )
        self.fields["hidden_from"].help_text = _(
            "For them it does not exist. If you tick yourself, only another can give it back."
        )
        for kind, found in linkable(member).items():
            if kind == "characters":
                self.fields[kind] = CharactersField(member, initial[kind], label=LINK_NAMES[kind])
                continue
            if kind == "actions":
                found = found.select_related("character").only("text", "character__name")
            offered = dict.fromkeys([*links[kind], *found.order_by("-created_at", "id")[:RECENT]])
            self.fields[kind] = ticks_field(LINK_NAMES[kind], [(x.pk, _label(x)) for x in offered])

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
