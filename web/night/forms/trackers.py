from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.models import Member
from rulebook.rulesets.remarks import translated
from web.common.forms import Chips, Form


class TrackerForm(Form):
    tracker = forms.SlugField()
    step = forms.IntegerField(min_value=-1, max_value=1)


class FeedingForm(Form):
    amount = forms.IntegerField(min_value=1, max_value=75)
    resonance = forms.ChoiceField(label=_("Resonance"), widget=Chips, required=False, initial="")
    killed = forms.BooleanField(label=_("The victim was drained to death"), required=False)

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        if resonances := member.rules.ruleset.resonances:
            bloods = [(slug, translated(name)) for slug, name in resonances.items()]
            self.fields["resonance"].help_text = member.rules.summary_of("resonance")
            self.set_choices(resonance=[("", _("Not noted")), *bloods])
        else:
            del self.fields["resonance"], self.fields["killed"]
