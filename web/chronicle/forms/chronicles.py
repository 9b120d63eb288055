from django import forms
from django.utils.translation import gettext_lazy as _

from chronicles.queries.settings import time_zones
from rulebook.rulesets.rules import RULESETS, load
from web.common.forms import Chips, Form, MarkdownField
from web.common.merging import MergingForm


class ChronicleForm(Form):
    rarely_used = ("latitude", "longitude")

    name = forms.CharField(label=_("Name"), max_length=120)
    ruleset = forms.ChoiceField(
        label=_("Which game do you play?"),
        choices=[(slug, load(slug).ruleset.name) for slug in RULESETS],
        initial=RULESETS[0],
        widget=Chips,
        help_text=_("This cannot be changed later."),
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=lambda: [("", ""), *((zone, zone.replace("_", " ")) for zone in time_zones())],
        widget=forms.Select({"data-guess-zone": True}),
    )
    latitude = forms.FloatField(
        label=_("Latitude"), required=False, help_text=_("Of your city, to work out when dawn is.")
    )
    longitude = forms.FloatField(
        label=_("Longitude"), required=False, help_text=_("West of Greenwich is negative.")
    )


class SettingsForm(ChronicleForm, MergingForm):
    ruleset = None  # type: ignore[assignment]


class IntroductionForm(MergingForm):
    welcome = MarkdownField(label=_("Welcome"))
    conduct = MarkdownField(label=_("Code of conduct"), help_text="")
    rulings = MarkdownField(label=_("House rulings"), help_text="")


class WebhookForm(Form):
    url = forms.CharField(
        label=_("The channel’s webhook address"),
        max_length=400,
        required=False,
        widget=forms.URLInput({"autocomplete": "off", "required": True}),
        help_text=_(
            "In Discord: the channel’s settings, Integrations, Webhooks, Copy Webhook URL. "
            "For a forum or a thread, add ?thread_id= and the id of the post."
        ),
    )
