from django.core.exceptions import PermissionDenied
from rest_framework import serializers as s
from rest_framework.response import Response

from story.queries import pack
from story.services.phones import note_pack
from web.common.api import extra_route
from web.common.serializers import Serializer
from web.night.api.base import NightViewSet


class PackQuery(Serializer):
    device = s.CharField(max_length=64, default="", allow_blank=True)


class PackedCharacter(Serializer):
    """Whoever runs her scene also gets her trackers, Conditions, effects and pools."""

    id = s.UUIDField()
    name = s.CharField()
    is_active = s.BooleanField()
    door = s.DictField(required=False, help_text="For whoever may check her in.")


class Pack(Serializer):
    fetched_at = s.DateTimeField()
    reach = s.ListField(child=s.CharField(), help_text="The rights that it was made with.")
    is_storyteller = s.BooleanField()
    games = s.ListField(child=s.DictField(), help_text="Who is expected, is here and has paid.")
    characters = PackedCharacter(many=True)
    in_scenes = s.ListField(child=s.UUIDField())
    sides = s.ListField(child=s.DictField(), help_text="Pools, which are named by their place.")
    blows = s.ListField(help_text="By `blow` and then `body`, a place in `hits`.")
    hits = s.ListField()
    throws = s.DictField()
    powers = s.DictField()
    choices = s.DictField()
    received = s.ListField(child=s.CharField(), help_text="Keys of the records that it counts.")


class Packs(NightViewSet):
    @extra_route("get", gives=Pack, query=PackQuery, detail=False, path="pack", name="pack")
    def fetch(self, device: str) -> Response:
        """All that a phone of staff, a narrator or the door needs for a night with no signal."""
        if not self.member.gets_a_pack:
            raise PermissionDenied
        found = pack.pack(self.member)
        note_pack(self.member, device)
        return Response(found)  # it is plain data already, and large
