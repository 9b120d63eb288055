from django.urls import path

from web.accounts.api.accounts import Accounts, PasswordResets, Tokens
from web.accounts.pages import accounts, site
from web.common.api import routes
from web.common.pages import Urls

site_pages: Urls = [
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
site_api = routes(accounts=Accounts, password_resets=PasswordResets, tokens=Tokens)
