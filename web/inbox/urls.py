from django.urls import path

from web.common.api import routes
from web.common.pages import Urls
from web.inbox.api.channels import Addresses, Devices
from web.inbox.api.inbox import Inbox
from web.inbox.api.undelivered import Undelivered
from web.inbox.pages import channels, inbox, undelivered

site_pages: Urls = [
    path("account/mail/", channels.settings_page, name="mail-settings"),
    path("account/mail/ask/", channels.ask_to_confirm, name="ask-to-confirm"),
    path("account/mail/confirm/<token>/", channels.confirm_address, name="confirm-address"),
    path("account/push/", channels.add_device, name="add-device"),
    path("account/push/<uuid:id>/remove/", channels.remove_device, name="remove-device"),
    path("unsubscribe/<uuid:id>/<slug:key>/", channels.unsubscribe, name="unsubscribe"),
]
chronicle_pages: Urls = [
    path("inbox/", inbox.listing, name="inbox"),
    path("inbox/read/", inbox.read_all, name="read-inbox"),
    path("inbox/<uuid:id>/open/", inbox.open_item, name="open-news"),
    path("undelivered/", undelivered.listing, name="undelivered"),
    path("undelivered/send/", undelivered.send_all, name="send-all-again"),
    path("undelivered/<uuid:id>/send/", undelivered.send, name="send-again"),
    path("undelivered/<uuid:id>/discard/", undelivered.discard, name="discard-message"),
]
site_api = routes(address=Addresses, devices=Devices)
chronicle_api = routes(inbox=Inbox, undelivered=Undelivered)
