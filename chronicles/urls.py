from django.urls import path

from chronicles.api import catalogue as catalogue_api
from chronicles.api.accounts import Accounts, PasswordResets, Tokens
from chronicles.api.chronicles import Chronicles, Introductions, Log, Webhooks
from chronicles.api.members import Members
from chronicles.core.web.api import routes
from chronicles.core.web.pages import Urls
from chronicles.pages import accounts, catalogue, chronicles, members, site

site_pages: Urls = [
    path("", chronicles.start, name="start"),
    path("chronicles/", chronicles.chronicles, name="chronicles"),
    path("chronicles/new/", chronicles.new_chronicle, name="new-chronicle"),
    path("first/<slug:key>/", accounts.first_account, name="first-account"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-out/", accounts.SignOut.as_view(), name="sign-out"),
    path("forgotten/", accounts.forgotten_password, name="forgotten-password"),
    path("reset/<uidb64>/<token>/", accounts.ResetPassword.as_view(), name="reset-password"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.ChangePassword.as_view(), name="change-password"),
    path("account/mail/", accounts.mail_settings, name="mail-settings"),
    path("account/delete/", accounts.delete, name="delete-account"),
    path("account/theme/", accounts.theme, name="theme"),
    path("account/tokens/<uuid:id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("site/", site.site_accounts, name="site-accounts"),
    path("site/<uuid:id>/allow/", site.allow_chronicles, name="allow-chronicles"),
    path("site/<uuid:id>/share/", site.share_site, name="share-site"),
    path("site/<uuid:id>/reset-link/", site.site_reset_link, name="site-reset-link"),
]
chronicle_pages: Urls = [
    path("settings/", chronicles.settings, name="settings"),
    path("settings/discord/", chronicles.webhook, name="webhook"),
    path("about/", chronicles.introduction, name="introduction"),
    path("you/", members.profile, name="profile"),
    path("house-rules/", chronicles.house_rules, name="house-rules"),
    path("catalogue/", catalogue.browse, name="catalogue"),
    path("catalogue/<slug:kind>/", catalogue.edit, name="new-listing"),
    path("catalogue/<slug:kind>/<str:slug>/", catalogue.edit, name="listing"),
    path("log/", chronicles.log, name="log"),
    path("playing/", members.playing, name="playing"),
    path("people/", members.people, name="people"),
    path("people/<uuid:id>/", members.person, name="person"),
    path("people/<uuid:id>/remove/", members.remove, name="remove-member"),
    path("people/<uuid:id>/reset-link/", members.reset_link, name="reset-link"),
]
site_api = routes(
    accounts=Accounts, password_resets=PasswordResets, tokens=Tokens, chronicles=Chronicles
)
chronicle_api = routes(
    members=Members,
    log=Log,
    clans=catalogue_api.viewset("clans", catalogue_api.Clan),
    disciplines=catalogue_api.viewset("disciplines", catalogue_api.Discipline),
    powers=catalogue_api.viewset("powers", catalogue_api.Power),
    traits=catalogue_api.Traits,
)

chronicle_api += [
    path(f"{name}/", view.as_view({"get": "read", "patch": "write"}), name=name)
    for name, view in (("introduction", Introductions), ("discord", Webhooks))
]
