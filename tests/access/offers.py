"""What a page shows and offers: its words, its links, and the buttons that need no typing."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

READ_ALOUD = ("aria-label", "placeholder", "title", "data-confirm")
UNREAD = ("script", "textarea", "code", "template")


@dataclass
class Form:
    action: str
    is_post: bool
    hidden: list[tuple[str, str]] = field(default_factory=list)
    has_fields: bool = False


@dataclass
class Button:
    form: Form
    attributes: dict[str, str]
    label: str = ""

    @property
    def action(self):
        return self.attributes.get("formaction") or self.form.action

    @property
    def data(self):
        data = {}
        own = [(self.attributes.get("name"), self.attributes.get("value", ""))]
        for name, value in self.form.hidden + own:
            data.setdefault(name, []).append(value)
        data.pop(None, None)
        return data


class Offers(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.words = []
        self.links = []
        self._buttons = []
        self._form = None
        self._inside = None
        self.feed(html)

    @property
    def buttons(self):
        return [x for x in self._buttons if x.form.is_post and not x.form.has_fields]

    def handle_starttag(self, tag, pairs):
        attributes = {name: value or "" for name, value in pairs}
        self.words += [attributes[name] for name in READ_ALOUD if name in attributes]
        if tag in UNREAD:
            self._inside = tag
        elif tag == "a" and "href" in attributes and "data-file" not in attributes:
            self.links.append(attributes["href"])
        elif tag == "form":
            self._form = Form(attributes.get("action", ""), attributes.get("method") == "post")
        if self._form:
            self._in_a_form(tag, attributes)

    def _in_a_form(self, tag, attributes):
        is_off = {"disabled", "hidden", "aria-disabled"} & set(attributes)
        if attributes.get("type") == "hidden":
            self._form.hidden.append((attributes["name"], attributes.get("value", "")))
        elif tag in ("input", "select", "textarea"):
            self._form.has_fields = True
        elif tag == "button" and attributes.get("type") != "button" and not is_off:
            self._buttons.append(Button(self._form, attributes))
            self._inside = tag

    def handle_endtag(self, tag):
        if tag == self._inside:
            self._inside = None
        if tag == "form":
            self._form = None

    def handle_data(self, text):
        if self._inside == "button":
            self._buttons[-1].label += text.strip()
        if self._inside not in UNREAD and text.strip():
            self.words.append(" ".join(text.split()))
