from datetime import datetime
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from characters.models import Character
from chronicles.models import Member
from rulebook.core.names import name_of
from rulebook.rulesets import sentences
from story.models import Boon, PhoneRecord
from story.models.facts import KINDS
from web.common.forms import Form, MomentField, ReasonField, TextField
from web.common.picker import CharacterField, CharactersField

PARTIES = {
    "character": _("Who"),
    "target": _("Against whom"),
    "creditor": _("Who is owed"),
    "debtor": _("Who owes"),
    "winner": _("Who won"),
}
RESULTS: dict[str, tuple[Any, dict[str, Any]]] = {
    "win": (_("Throw won"), {"throw": "win"}),
    "tie": (_("Throw tied"), {"throw": "tie"}),
    "loss": (_("Throw lost"), {"throw": "loss"}),
    "worked": (_("It worked"), {"succeeded": True}),
    "failed": (_("It failed"), {"succeeded": False}),
}


class DropForm(Form):
    answer = ReasonField(label=_("Tell them why"), required=False)


class RecordForm(Form):
    """A held record's facts, as far as its kind has these. Its other facts stay as they are."""

    game = forms.ChoiceField(label=_("Game"))
    amount = forms.IntegerField(label=_("Wounds"), min_value=1, max_value=100)
    kind = forms.ChoiceField(label=_("Kind of damage"))
    tracker = forms.ChoiceField(label=_("Tracker"))
    step = forms.IntegerField(label=_("Up or down by"), min_value=-100, max_value=100)
    condition = forms.ChoiceField(label=_("Condition"))
    power = forms.ChoiceField(label=_("Power"))
    result = forms.ChoiceField(label=_("Result"), required=False)
    successes = forms.IntegerField(label=_("Successes"), min_value=0, max_value=200, required=False)
    level = forms.ChoiceField(label=_("Size of the boon"), choices=Boon.Level.choices)
    reason = ReasonField(required=False)
    text = TextField(label=_("Text"))
    at = MomentField(label=_("When it happened"))

    def __init__(self, data: Any, member: Member, record: PhoneRecord) -> None:
        self.record = record
        self.names = KINDS[record.kind].model_fields.keys()
        read = record.read()
        sent = read.model_dump(mode="json", exclude_defaults=True) if read else record.facts
        self.sent = {name: x for name, x in sent.items() if name in self.names}
        result = (x for x, (_label, facts) in RESULTS.items() if facts.items() <= sent.items())
        super().__init__(data, initial=self.sent | {"at": record.at, "result": next(result, "")})
        self._offer_choices(member)
        everybody = Character.objects.open_to(member)
        for name, label in PARTIES.items():
            is_needed = name in self.names and KINDS[record.kind].model_fields[name].is_required()
            self.fields[name] = CharacterField(member, everybody, label=label, required=is_needed)
        chosen = read.parties[1:] if read else ()
        self.fields["targets"] = CharactersField(member, chosen, label=_("On whom"))
        wanted = {*self.names, "at", *(["result"] if "throw" in self.names else [])}
        if not member.rules.ruleset.rolls_dice:
            wanted.discard("successes")
        self.fields = {name: x for name, x in self.fields.items() if name in wanted}
        self.order_fields(PARTIES)

    def _offer_choices(self, member: Member) -> None:
        rules = member.rules
        results = [(x, label) for x, (label, facts) in RESULTS.items()]
        if rules.ruleset.rolls_dice:
            results = [("", _("By its successes")), *results[-2:]]
        conditions = dict.fromkeys([str(self.sent.get("condition", "")), *rules.conditions])
        usual = ("health", "willpower", rules.ruleset.fuel)
        trackers = dict.fromkeys([str(self.sent.get("tracker", "")), *usual])
        self.set_choices(
            game=[(x.pk, str(x)) for x in member.chronicle.games.all()],
            kind=[(x, name_of(x)) for x in rules.ruleset.damage_kinds],
            tracker=[(x, name_of(x)) for x in trackers if x],
            condition=[(x, sentences.condition(rules, x)) for x in conditions if x],
            power=sorted(((x.slug, x.name) for x in rules.powers.values()), key=lambda x: x[1]),
            result=results,
        )

    @property
    def facts(self) -> dict[str, Any]:
        facts = dict(self.sent)
        for name, value in self.cleaned_data.items():
            if name == "targets":
                facts[name] = [str(x) for x in value]
            elif name in self.names:
                facts[name] = str(value.pk) if isinstance(value, Character) else value
        if "result" in self.fields:
            _label, result = RESULTS.get(self.cleaned_data["result"], ("", {}))
            facts |= {"throw": None, "succeeded": None, **result}
        for name in {"relenting", "resisting"} & facts.keys():
            facts[name] = [x for x in facts[name] if x in facts["targets"]]
        return facts

    @property
    def changed_time(self) -> datetime | None:
        """The field has no seconds, so one that is left alone must not move the record."""
        at: datetime = self.cleaned_data["at"]
        return None if at == self.record.at.replace(second=0, microsecond=0) else at
