"""`sendtestemail`, set up as the manual says, against a server that wants TLS and a password."""

import ssl
from urllib.parse import quote

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.larp.processes import Server, free_port
from tests.smtp import SITE, Inbox

pytestmark = [pytest.mark.slow, pytest.mark.sqlite_only]
LOGIN = "club@example.org"
PASSWORD = "p@ss/w:rd+#?% 1"


class Provider:
    def __init__(self, scheme, folder):
        self.scheme = scheme
        self.folder = folder
        self.logins = []
        self.password = PASSWORD
        authority = trustme.CA()
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        authority.cert_pem.write_to_path(folder / "trusted.pem")
        trustme.CA().cert_pem.write_to_path(folder / "another.pem")
        # aiosmtpd knows that a connection is encrypted only if it saw STARTTLS.
        secure = {
            "smtp+tls": {"tls_context": tls, "require_starttls": True},
            "smtp+ssl": {"ssl_context": tls, "auth_require_tls": False},
        }[scheme.replace("smtps", "smtp+ssl")]
        self.smtp = Controller(
            Inbox(),
            "127.0.0.1",
            free_port(),
            authenticator=self.check,
            server_hostname="localhost",
            **secure,
        )

    def check(self, server, session, envelope, mechanism, given):
        self.logins.append(pair := (given.login.decode(), given.password.decode()))
        return AuthResult(success=pair == (LOGIN, self.password), handled=False)

    def site(self, password=PASSWORD, trusting="trusted.pem"):
        login = f"{quote(LOGIN, safe='')}:{quote(password, safe='')}"
        return Server(
            self.folder,
            f"sqlite:///{self.folder}/unused",
            SENESCHAL_URL=SITE,
            SENESCHAL_SMTP_URL=f"{self.scheme}://{login}@127.0.0.1:{self.smtp.port}",
            SSL_CERT_FILE=str(self.folder / trusting),
        )


@pytest.fixture(params=["smtp+tls", "smtp+ssl"])
def provider(request, tmp_path):
    provider = Provider(request.param, tmp_path)
    provider.smtp.start()
    yield provider
    provider.smtp.stop()


def test_mail_is_sent_after_signing_in(provider):
    provider.site().run("sendtestemail", "ada@example.org")
    (mail,) = provider.smtp.handler.received
    assert provider.logins == [(LOGIN, PASSWORD)]
    assert (mail["From"], mail["To"]) == ("seneschal@larp.example.org", "ada@example.org")


def test_a_wrong_password_is_reported(provider):
    assert "535" in provider.site(password="wrong").refusal("sendtestemail", "ada@example.org")


def test_an_impostor_gets_no_password(provider):
    error = provider.site(trusting="another.pem").refusal("sendtestemail", "ada@example.org")
    assert "certificate verify failed" in error
    assert provider.logins == []


def test_a_password_that_cannot_be_sent_is_refused_at_the_start(provider):
    error = provider.site(password="Blutsbrüder €").refusal("check")
    assert "SENESCHAL_SMTP_URL may hold only ASCII" in error
    assert "Blutsbr" not in error
