from django.db.models import QuerySet
from rest_framework import serializers as s

from chronicles import models
from chronicles.core import push
from chronicles.services import channels
from web.common.api import SiteViewSet, extra_route, lists, route
from web.common.serializers import Serializer


class AddressProof(Serializer):
    token = s.CharField(max_length=200, help_text="The last part of the mailed link.")


class Addresses(SiteViewSet):
    """Confirming the caller's mail address, which `accounts/mail/` sets."""

    @extra_route("post", detail=False)
    def ask(self) -> None:
        """Mails the link again."""
        channels.ask_to_confirm(self.user)

    @extra_route("post", AddressProof, detail=False)
    def confirm(self, token: str) -> None:
        channels.confirm_address(self.user, token)


class SubscriptionKeys(Serializer):
    p256dh = s.CharField(max_length=100)
    auth = s.CharField(max_length=30)


class Subscription(Serializer):
    """As a browser's `PushSubscription.toJSON()` gives it."""

    endpoint = s.CharField(max_length=2000)
    keys = SubscriptionKeys()


class Device(Serializer):
    id = s.UUIDField()
    service = s.CharField()
    created_at = s.DateTimeField()


class PushKey(Serializer):
    public = s.CharField(help_text="The `applicationServerKey` to subscribe with.")


class Devices(SiteViewSet):
    """The caller's browsers that take push."""

    list = lists(Device)

    def get_queryset(self) -> QuerySet[models.Device]:
        return self.user.devices.all()

    @route(Subscription, Device, status=201)
    def create(self, endpoint: str, keys: dict[str, str]) -> models.Device:
        return channels.add_device(self.user, endpoint, **keys)

    @route()
    def destroy(self) -> None:
        channels.remove_device(self.user, self.get_object())

    @extra_route("get", gives=PushKey, detail=False)
    def key(self) -> models.PushKey:
        return push.site_key()
