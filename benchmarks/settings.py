"""The site as it comes, with one more URL: the floor that pages are measured against."""

from larp.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.urls"
