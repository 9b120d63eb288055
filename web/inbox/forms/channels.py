from django import forms

from web.common.forms import Form


class DeviceForm(Form):
    """`static/push.js` fills it in."""

    endpoint = forms.CharField(max_length=2000)
    p256dh = forms.CharField(max_length=100)
    auth = forms.CharField(max_length=30)
