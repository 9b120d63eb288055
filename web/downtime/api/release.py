from typing import Any

from rest_framework import serializers as s

from chronicles.models import Role
from story.services import notices
from web.common.api import ChronicleViewSet, extra_route
from web.common.serializers import Serializer


class Release(Serializer):
    characters = s.ListField(
        child=s.UUIDField(), max_length=100, required=False, help_text="Default: everybody."
    )


class Released(Serializer):
    released = s.IntegerField()
    notices = s.IntegerField()


class Releases(ChronicleViewSet):
    """Sending the answers and notices that are held."""

    @extra_route("post", Release, Released, role=Role.STORYTELLER, detail=False)
    def release(self, **fields: Any) -> dict[str, Any]:
        """Sends held answers and, if no characters are named, held notices."""
        answers, sent = notices.release_held(self.member, **fields)
        return {"released": answers, "notices": sent}
