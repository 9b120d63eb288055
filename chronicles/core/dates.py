from datetime import date

from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _


def check_year(moment: date) -> None:
    """Arithmetic overflows at the calendar's edges, and a two-digit year is a slip."""
    if not 1900 <= moment.year <= 2200:
        raise ValidationError(_("Give a year from 1900 to 2200."))
