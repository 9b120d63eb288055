from typing import Any

from django.utils.translation import gettext_lazy as _

from characters.models import Character
from characters.models.character import EVER_IN_PLAY
from chronicles.models import Member
from web.common.forms import DayField, TextField
from web.common.merging import MergingForm
from web.common.picker import CharacterField


class MemoryForm(MergingForm):
    believes = TextField(label=_("What the character believes"), required=False)
    truth = TextField(label=_("What is true"), required=False, rows=3)
    day = DayField(label=_("When they believe it happened"), required=False)

    def __init__(self, data: Any, member: Member, **options: Any) -> None:
        super().__init__(data, **options)
        anybody = Character.objects.open_to(member).filter(status__in=EVER_IN_PLAY)
        self.fields["altered_by"] = CharacterField(
            member, anybody, label=_("Altered by"), required=False
        )
