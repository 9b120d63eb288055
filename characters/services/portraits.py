"""One picture for each character. Only its pixels are kept."""

from characters.models import Character, Portrait
from characters.services.pictures import resized
from chronicles.core.services import reload_visible, service
from chronicles.models import Member, Role


def upload_portrait(member: Member, character: Character, content: bytes) -> Character:
    """The picture is read before the lock is taken, so that a large one holds nobody up."""
    reload_visible(Character.objects.open_to(member), character)
    return set_portrait(member, character, resized(content))


@service(Role.PLAYER)
def set_portrait(member: Member, character: Character, image: bytes) -> Character:
    """`image` has been `resized`. With none, the portrait is removed."""
    return store_portrait(reload_visible(Character.objects.open_to(member), character), image)


def store_portrait(character: Character, image: bytes) -> Character:
    """Under the lock. The caller has checked who may."""
    old = character.portrait_id
    character.portrait = None
    if image:
        character.portrait = Portrait.objects.create(
            chronicle_id=character.chronicle_id, image=image
        )
    character.save(update_fields=["portrait"])
    if old:
        Portrait.objects.filter(pk=old).delete()
    return character
