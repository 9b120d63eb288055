"""Settings for a server whose deadline a test can wait out."""

REQUEST_TIMEOUT = 2
