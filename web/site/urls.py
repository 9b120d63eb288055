from django.conf import settings
from django.urls import include, path

from web.common.pages import Urls
from web.site.pages import backups, common, health, options

site_pages: Urls = [
    path(common.RUN_PATH, common.run, name="site-run"),
    path("site/health/", health.overview, name="site-health"),
    path("site/hand-over/", health.hand_over, name="hand-over-site"),
    path("site/backups/", backups.listing, name="site-backups"),
    path("site/backups/now/", backups.back_up, name="back-up"),
    path("site/backups/second-folder/", backups.second_folder, name="second-folder"),
    path("site/backups/restore/", backups.restore_upload, name="restore-upload"),
    path("site/backups/<name>/", backups.one, name="site-backup"),
    path("site/backups/<name>/check/", backups.check, name="check-backup"),
    path("first/<slug:key>/restore/", backups.restore_first, name="restore-first"),
    path("site/address/", options.address, name="site-address"),
    path("site/mail/", options.mail, name="site-mail"),
    path("site/discord/", options.discord, name="site-discord"),
]
if settings.LAPTOP_PORT:
    site_pages.append(path("", include("web.site.pages.laptop")))
