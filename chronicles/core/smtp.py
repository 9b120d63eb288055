import ssl
from functools import cached_property

import truststore
from django.core.mail.backends import smtp


class EmailBackend(smtp.EmailBackend):
    @cached_property
    def ssl_context(self) -> ssl.SSLContext:
        """The system's own certificates, which python.org's Python on a Mac does not read."""
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
