from django.utils.translation import gettext_lazy as _

from web.common.forms import DayField, Form


class AsOfForm(Form):
    as_of = DayField(label=_("See the sheet as of"))
