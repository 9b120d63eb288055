from django import forms

from conflicts.models.calls import MAX_LENGTH
from web.common.forms import Form


class CallForm(Form):
    where = forms.CharField(max_length=MAX_LENGTH, required=False)
