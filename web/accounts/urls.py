from django.urls import path

from web.accounts.api.accounts import Accounts, PasswordResets, Tokens
from web.accounts.api.sign_in import DiscordAccounts, SignInLinks
from web.accounts.pages import accounts, discord, pairing, sign_in_links, signing_out, site
from web.common.api import routes
from web.common.pages import Urls

site_pages: Urls = [
    path("first/<slug:key>/", accounts.first_account, name="first-account"),
    path("sign-in/", accounts.SignIn.as_view(), name="sign-in"),
    path("sign-in/mail/", sign_in_links.ask_for_link, name="ask-for-link"),
    path("sign-in/mail/<slug:key>/", sign_in_links.sign_in_by_link, name="sign-in-by-link"),
    path("sign-in/discord/", discord.leave, name="discord"),
    path("sign-in/discord/return/", discord.come_back, name="discord-return"),
    path("device/<slug:code>/", pairing.second_device, name="second-device"),
    path("sign-out/", signing_out.SignOut.as_view(), name="sign-out"),
    path("forgotten/", accounts.forgotten_password, name="forgotten-password"),
    path("reset/<uidb64>/<token>/", accounts.ResetPassword.as_view(), name="reset-password"),
    path("account/", accounts.account, name="account"),
    path("account/password/", accounts.ChangePassword.as_view(), name="change-password"),
    path("account/device/", pairing.first_device, name="first-device"),
    path("account/device/new/", pairing.new_code, name="new-device-code"),
    path("account/discord/", discord.account, name="discord-account"),
    path("account/discord/unlink/", discord.unlink, name="unlink-discord"),
    path("account/delete/", accounts.delete, name="delete-account"),
    path("account/language/", accounts.language, name="language"),
    path("account/theme/", accounts.theme, name="theme"),
    path("account/tokens/<uuid:id>/revoke/", accounts.revoke_token, name="revoke-token"),
    path("site/", site.site_accounts, name="site-accounts"),
    path("site/<uuid:id>/allow/", site.allow_chronicles, name="allow-chronicles"),
    path("site/<uuid:id>/share/", site.share_site, name="share-site"),
    path("site/<uuid:id>/reset-link/", site.site_reset_link, name="site-reset-link"),
]
site_api = routes(
    accounts=Accounts,
    password_resets=PasswordResets,
    sign_in_links=SignInLinks,
    discord_accounts=DiscordAccounts,
    tokens=Tokens,
)
