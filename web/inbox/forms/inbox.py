from uuid import UUID

from django import forms
from django.utils.translation import gettext as _

from web.common.forms import Form


class ShownItemsForm(Form):
    ids = forms.CharField(max_length=20_000)

    def clean_ids(self) -> list[UUID]:
        try:
            return [UUID(x) for x in self.cleaned_data["ids"].split()]
        except ValueError:
            raise forms.ValidationError(_("Reload the page and try again.")) from None
