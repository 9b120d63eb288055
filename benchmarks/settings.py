"""The site as it comes, with one more URL: the floor that pages are measured against."""

from larp.settings import *  # noqa: F403
from larp.settings import ALLOWED_HOSTS

ROOT_URLCONF = "benchmarks.urls"
ALLOWED_HOSTS = [*ALLOWED_HOSTS, "testserver"]
