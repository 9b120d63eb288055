from web.common.api import ChronicleViewSet


class NightViewSet(ChronicleViewSet):
    """Routes that a narrator may call for her scenes."""

    narrated = True
