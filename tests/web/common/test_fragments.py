"""Controls that are drawn once still show each form's own values, in its reader's language."""

from django import forms
from django.utils import translation

from web.common.dots import dots_field
from web.common.forms import Form, ManyChips


class Sample(Form):
    def __init__(self, data=None, label="Brawl"):
        super().__init__(data)
        self.fields["dots"] = dots_field(label, 2)
        self.fields["chips"] = forms.MultipleChoiceField(
            choices=[("a", label), ("b", "Other")], widget=ManyChips
        )
        self.fields["text"] = forms.CharField(widget=forms.TextInput({"title": label}))


def ticked(field):
    boxes = str(field).split("<input")
    return [x.partition('value="')[2].partition('"')[0] for x in boxes if " checked" in x]


def test_each_form_shows_its_own_dots_and_ticks():
    assert ticked(Sample()["dots"]) == ["2"]
    assert ticked(Sample({"dots": "0"})["dots"]) == ["0"]
    assert ticked(Sample({"dots": "nine"})["dots"]) == []
    assert ticked(Sample({"chips": ["a", "b"]})["chips"]) == ["a", "b"]
    assert ticked(Sample({"chips": ["b", "c"]})["chips"]) == ["b"]


def test_dots_are_named_in_the_readers_language():
    assert 'aria-label="2 dots"' in str(Sample()["dots"])
    with translation.override("pt-br"):
        assert 'aria-label="2 pontos"' in str(Sample()["dots"])


def test_labels_and_typed_text_stay_text():
    html = str(Sample({"text": '"><i>'}, label='"><b>'))
    assert "<i>" not in html
    assert "<b>" not in html
    assert 'value="&quot;&gt;&lt;i&gt;"' in html
