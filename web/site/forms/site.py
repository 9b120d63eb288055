from typing import Any
from urllib.parse import quote, urlsplit

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail.message import sanitize_address
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from hosting import addresses, options
from web.common.forms import Form

OVERRIDDEN = _("Set by %s, in the environment or in settings.env, which wins over this form.")


def _own_password(**more: Any) -> forms.CharField:
    return forms.CharField(
        label=_("Your password"),
        strip=False,
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
        **more,
    )


def _secret(label: Any) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=False,
        strip=False,
        max_length=500,
        validators=[
            RegexValidator(r"\A[ -~]*\Z", _("This can hold only plain English characters."))
        ],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class PasswordForm(Form):
    password = _own_password()


class FirstRestoreForm(Form):
    file = forms.FileField(
        label=_("Backup file"),
        widget=forms.FileInput({"accept": ".zip"}),
        help_text=_("A zip that Seneschal made, of up to 150 MB. If it is a folder, zip it again."),
    )


class RestoreForm(FirstRestoreForm):
    password = _own_password()


class SecondFolderForm(Form):
    folder = forms.CharField(
        label=_("Folder"),
        required=False,
        max_length=500,
        help_text=_("Such as E:\\ or /Volumes/STICK. Leave it empty to stop copying."),
    )
    password = _own_password()

    def clean_folder(self) -> str:
        return str(self.cleaned_data["folder"]).strip('"')  # as Windows copies a path


class HandOverForm(Form):
    username = forms.CharField(label=_("Their username"), max_length=60)
    password = _own_password()


class OptionsForm(Form):
    """Settings that are saved together. A stored secret is never among its initial values."""

    fields_of: dict[str, tuple[str, ...]]  # by the variable that they make up

    def __init__(self, data: Any, is_test: bool) -> None:
        self.stored = options.current()
        self.is_test = is_test
        super().__init__(data, initial=self.shown())
        for variable in self.fields_of.keys() & settings.GIVEN.keys():
            for name in self.fields_of[variable]:
                self.fields[name].disabled = True
            self.fields[self.fields_of[variable][0]].help_text = OVERRIDDEN % variable
        if self.can_be_saved:
            self.fields["password"] = _own_password(required=False, help_text=_("Only to save."))

    @property
    def can_be_saved(self) -> bool:
        return bool(self.fields_of.keys() - settings.GIVEN.keys())

    def shown(self) -> dict[str, Any]:
        raise NotImplementedError

    def typed(self) -> dict[str, str]:
        raise NotImplementedError

    def values(self) -> dict[str, str]:
        return {name: settings.GIVEN.get(name, value) for name, value in self.typed().items()}

    def require_for_test(self, *names: str) -> None:
        for name in names:
            if self.is_test and name not in self.errors and not self.cleaned_data.get(name):
                self.add_error(name, _("The test needs this."))

    def say_it_is_stored(self, name: str) -> None:
        if not self.fields[name].disabled:
            self.fields[name].help_text = _("One is stored. Leave this empty to keep it.")


class AddressForm(OptionsForm):
    fields_of = {options.URL: ("url",)}
    url = forms.URLField(
        label=_("Public address"),
        required=False,
        max_length=200,
        assume_scheme="https",
        help_text=_("Such as https://larp.example.org. It is saved only if it leads to this site."),
    )

    def shown(self) -> dict[str, Any]:
        return {"url": self.stored.get(options.URL)}

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"].rstrip("/").lower()
        parts = urlsplit(url)
        is_bare = url == f"{parts.scheme}://{parts.netloc}" and "@" not in url and url.isascii()
        if url and not (is_bare and parts.scheme in ("http", "https")):
            raise ValidationError(_("Give only the start, such as https://larp.example.org."))
        return url

    def clean(self) -> None:
        self.require_for_test("url")

    def typed(self) -> dict[str, str]:
        return {options.URL: self.cleaned_data["url"]}


class MailForm(OptionsForm):
    LOGIN = ("host", "port", "security", "login")
    PORTS = {"smtp+tls": 587, "smtp+ssl": 465, "smtp": 25}
    fields_of = {options.SMTP_URL: (*LOGIN, "secret"), options.MAIL_FROM: ("sender",)}

    host = forms.CharField(
        label=_("Mail server"),
        required=False,
        max_length=200,
        validators=[RegexValidator(r"\A[A-Za-z0-9._:-]+\Z", _("Give only the server’s name."))],
        help_text=_("Such as smtp.example.org. Leave it empty to turn mail off."),
    )
    security = forms.ChoiceField(
        label=_("Security"),
        choices=[
            ("smtp+tls", _("STARTTLS (port 587)")),
            ("smtp+ssl", _("TLS (port 465)")),
            ("smtp", _("None (port 25)")),
        ],
    )
    port = forms.IntegerField(
        label=_("Port, if it is another"), required=False, min_value=1, max_value=65535
    )
    login = forms.CharField(
        label=_("Username"),
        required=False,
        max_length=200,
        validators=_secret("").validators[:1],
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    secret = _secret(_("Mail password"))
    sender = forms.CharField(
        label=_("From"),
        required=False,
        max_length=200,
        help_text=_("Such as Night Court <court@example.org>."),
    )
    to = forms.EmailField(label=_("Send the test to"), required=False)

    def __init__(self, data: Any, is_test: bool) -> None:
        super().__init__(data, is_test)
        if self.server.get("EMAIL_HOST_PASSWORD"):
            self.say_it_is_stored("secret")

    @property
    def server(self) -> dict[str, Any]:
        url = self.stored.get(options.SMTP_URL)
        return addresses.mail_server(url) if url else {}

    def shown(self) -> dict[str, Any]:
        server = self.server
        security = "smtp+tls" if server.get("EMAIL_USE_TLS") or not server else "smtp"
        security = "smtp+ssl" if server.get("EMAIL_USE_SSL") else security
        port = server.get("EMAIL_PORT")
        return {
            "host": server.get("EMAIL_HOST") or "",
            "port": None if port == self.PORTS[security] else port,
            "security": security,
            "login": server.get("EMAIL_HOST_USER") or "",
            "sender": self.stored.get(options.MAIL_FROM),
        }

    def clean_host(self) -> str:
        if ":" in (host := str(self.cleaned_data["host"])) and not self.fields["host"].disabled:
            raise ValidationError(_("Give only the server’s name."))
        return host

    def clean_sender(self) -> str:
        if sender := str(self.cleaned_data["sender"]):
            try:
                forms.EmailField().clean(sanitize_address(sender, "utf-8").split()[-1].strip("<>"))
            except ValueError:
                raise ValidationError(_("That is not a mail address.")) from None
        return sender

    def clean(self) -> None:
        self.require_for_test("host", "to")
        typed = self.cleaned_data
        if typed.get("host") and typed.get("login") and not typed.get("secret"):
            # It goes only where it went before, or another server could be made to read it out.
            if set(self.LOGIN) & set(self.changed_data):
                self.add_error("secret", _("Type the password for this server."))
            else:
                typed["secret"] = self.server.get("EMAIL_HOST_PASSWORD") or ""

    def typed(self) -> dict[str, str]:
        typed = self.cleaned_data
        login = f"{quote(typed['login'], safe='')}:{quote(typed['secret'], safe='')}@"
        place = f"{typed['host']}:{typed['port'] or self.PORTS[typed['security']]}"
        url = f"{typed['security']}://{login if typed['login'] else ''}{place}"
        return {options.SMTP_URL: url if typed["host"] else "", options.MAIL_FROM: typed["sender"]}


class DiscordForm(OptionsForm):
    fields_of = {options.DISCORD_ID: ("client_id",), options.DISCORD_SECRET: ("secret",)}
    client_id = forms.CharField(
        label=_("Client ID"),
        required=False,
        validators=[RegexValidator(r"\A[0-9]{1,32}\Z", _("A client ID is a long number."))],
        help_text=_("Leave it empty to turn Discord sign-in off."),
    )
    secret = _secret(_("Client secret"))

    def __init__(self, data: Any, is_test: bool) -> None:
        super().__init__(data, is_test)
        if self.stored.get(options.DISCORD_SECRET):
            self.say_it_is_stored("secret")

    def shown(self) -> dict[str, Any]:
        return {"client_id": self.stored.get(options.DISCORD_ID)}

    def clean(self) -> None:
        self.require_for_test("client_id")

    def typed(self) -> dict[str, str]:
        client_id = self.cleaned_data["client_id"]
        secret = self.cleaned_data["secret"].strip() or self.stored.get(options.DISCORD_SECRET, "")
        return {options.DISCORD_ID: client_id, options.DISCORD_SECRET: secret if client_id else ""}
