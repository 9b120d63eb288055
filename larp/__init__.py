"""The site: settings, URLs, the command line, and what spans the apps."""

__version__ = "1.0.0"
