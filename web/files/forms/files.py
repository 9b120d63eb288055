from django import forms
from django.utils.translation import gettext_lazy as _

from exchange.queries.logs import ADDS, EXPLAINS
from exchange.queries.overlap import NEW, SAME
from exchange.reading.dates import DAY_FIRST, MONTH_FIRST
from exchange.reading.values import Choices
from web.common.forms import Chips, Form, IdsField

COLUMN = "column:"
ANSWER = "answer:"


class UploadForm(Form):
    file = forms.FileField(label=_("File"), help_text=_("Up to 20 MB. You see a preview first."))


class ChoicesForm(Form):
    dates = forms.ChoiceField(
        label=_("How the file writes dates"),
        choices=[
            (DAY_FIRST, _("Day first: 03/10 is 3 October")),
            (MONTH_FIRST, _("Month first: 03/10 is 10 March")),
        ],
        required=False,
        widget=Chips,
    )
    log = forms.ChoiceField(
        label=_("These characters already have XP totals. What do the log’s entries do?"),
        choices=[
            (EXPLAINS, _("They are already counted in the totals")),
            (ADDS, _("They add to the totals")),
        ],
        required=False,
        widget=Chips,
    )
    overlap = forms.ChoiceField(
        label=_("Is this a log that was imported before?"),
        choices=[(SAME, _("The same log, perhaps corrected")), (NEW, _("A new log"))],
        required=False,
        widget=Chips,
    )
    replace = forms.BooleanField(
        label=_("Replace the dots, XP and details of those who are still being checked"),
        required=False,
    )
    skip_strangers = forms.BooleanField(
        label=_("Skip rows for characters who are not in the chronicle"), required=False
    )
    unclaimed = forms.BooleanField(
        label=_("Those with no player named are players’ characters"),
        help_text=_(
            "Tick this for your club’s roster. Unticked, they are hidden storyteller characters."
        ),
        required=False,
    )

    def choices(self) -> Choices:
        self.is_valid()  # an answer that is not on offer counts as none
        return Choices(
            **self.cleaned_data, columns=self._given(COLUMN), answers=self._given(ANSWER)
        )

    def _given(self, prefix: str) -> dict[str, str]:
        """A column that is left at its guess comes back empty."""
        named = (x for x in self.data if x.startswith(prefix) and self.data[x])
        return {x.removeprefix(prefix): self.data[x] for x in named}


class WithdrawalForm(Form):
    characters = IdsField(required=False)
