"""Django's mail backend, with what smtplib leaves out."""

from base64 import b64encode
from smtplib import SMTP, SMTP_SSL, SMTPAuthenticationError
from typing import Any

from django.core.mail.backends.smtp import EmailBackend

SIGNED_IN, GO_ON = 235, 334


class Utf8Login(SMTP):
    """smtplib signs in with ASCII alone, though RFC 4616 says UTF-8."""

    def login(self, user: str, password: str, **options: Any) -> tuple[int, bytes]:
        if (user + password).isascii():
            return super().login(user, password, **options)
        self.ehlo_or_helo_if_needed()
        plain = "PLAIN" in self.esmtp_features.get("auth", "").upper().split()
        code, reply = self.docmd("AUTH", "PLAIN" if plain else "LOGIN")
        for answer in [f"\0{user}\0{password}"] if plain else [user, password]:
            if code == GO_ON:
                code, reply = self.docmd(b64encode(answer.encode()).decode())
        if code != SIGNED_IN:
            raise SMTPAuthenticationError(code, reply)
        return code, reply


class SecureUtf8Login(Utf8Login, SMTP_SSL):
    pass


class Backend(EmailBackend):
    @property
    def connection_class(self) -> type[SMTP]:
        return SecureUtf8Login if self.use_ssl else Utf8Login
