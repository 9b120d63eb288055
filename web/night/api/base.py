from web.common.api import ChronicleViewSet, M


class NightViewSet(ChronicleViewSet):
    """Routes that a narrator may call for her scenes."""

    narrated = True

    def named(self, model: type[M]) -> M:
        """Only the id that the URL gives, for a service that reads the record itself."""
        return model(pk=self.kwargs["id"])
