"""What each of RTF's control words comes to in a .docx.

The libraries for RTF give hidden, deleted and raised digits as ordinary text.
"""

import io
import re
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from xml.sax.saxutils import escape, quoteattr

from ... import limits
from ..word.made_package import word_package
from .control_words import BYTES, CLOSE, OPEN, UNICODE, tokens_of
from .story import RowShape, Story

_CHARACTERS = {"line": "\n", "tab": "\t", "~": " ", "_": "-", "emdash": "—", "endash": "–"}
_CHARACTERS |= {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•"}
_CHARACTERS |= {"emspace": " ", "enspace": " ", "qmspace": " ", "page": "\n", "column": "\n"}
_PARAGRAPH_ENDS = {"par", "sect", "\n", "\r"}
_SWITCHES = {"strike": "strike", "striked": "dstrike", "v": "vanish", "deleted": "del"}
_SWITCHES |= {"mvf": "del"}
_SCRIPTS = {"super": "superscript", "sub": "subscript", "nosupersub": "baseline"}
_MERGES = {"clvmgf": '<w:vMerge w:val="restart"/>', "clvmrg": "<w:vMerge/>"}
_MERGES |= {"clmgf": '<w:hMerge w:val="restart"/>', "clmrg": "<w:hMerge/>"}
# What each group of these leaves in its line. Nothing in it is text.
_UNREAD = dict.fromkeys(("info", "stylesheet", "listtext", "pntext", "xe", "tc", "sp"), "")
_UNREAD |= dict.fromkeys(("nonesttables", "shprslt", "nonshppict", "ftnsep", "ftnsepc"), "")
_UNREAD |= dict.fromkeys(("object", "mmath"), "<w:object><w:OLEObject/></w:object>")
_UNREAD |= {"pict": "<w:inline><w:blip/></w:inline>"}
_NOTES = {"footnote": "footnote", "annotation": "comment"}
_RUNNING_HEAD = re.compile("(header|footer)[lrf]?")
# A reader may pass over any group that begins with \*. These have text.
_STARRED = {"fldinst", "formfield", "ffl", "shpinst", "shppict", "nesttableprops", "do", *_NOTES}
_CODE_PAGES = {128: "cp932", 129: "cp949", 134: "gb18030", 136: "cp950", 2: "latin-1"}
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass
class _RtfFont:
    name: str = ""
    charset: int | None = None


@dataclass
class _RtfField:
    """Of a form's fields, only a text's result is stored."""

    settings: dict[str, int] = field(default_factory=dict)
    entries: list[str] = field(default_factory=list)

    def drawn(self) -> str:
        kind, result = self.settings.get("fftype"), self.settings.get("ffres", 0)
        result = self.settings.get("ffdefres", 0) if result == 25 else result  # 25 is for none.
        if kind == 1:
            return "☒" if result else "☐"
        return "".join(self.entries[result : result + 1])


@dataclass
class _Group:
    """An inner group starts with a copy. Its dictionaries are replaced, and never changed."""

    story: Story
    destination: str = ""
    font: int = 0
    look: dict[str, str] = field(default_factory=dict)
    paragraph: dict[str, str] = field(default_factory=dict)
    level: int = 0
    form: _RtfField = field(default_factory=_RtfField)
    on_close: Callable[[], object] | None = None


def convert_rtf(content: bytes) -> io.BytesIO:
    converter, depth, skipped, is_starred = _Converter(), 0, 0, False
    for name, number, text in tokens_of(content):
        depth += (name == OPEN) - (name == CLOSE)
        limits.refuse_past(limits.ELEMENT_DEPTH, depth, "files:nested_elements")
        if skipped and depth >= skipped:
            continue
        skipped = 0
        if name in _UNREAD or (is_starred and name not in _STARRED and name not in (OPEN, CLOSE)):
            skipped = depth
            converter.add_run(_UNREAD.get(name, ""))
        else:
            converter.take(name, number, text)
        is_starred = name == "*"
    return converter.package()


class _Converter:
    def __init__(self) -> None:
        self._groups = [_Group(Story())]
        self._fonts: dict[int, _RtfFont] = {}
        self._colours = [""]
        self._default_font, self._code_page = 0, "gb18030"
        self._shapes = {False: RowShape(), True: RowShape()}  # By whether the row is nested.
        self._notes: dict[str, list[str]] = {kind: [] for kind in _NOTES.values()}
        self._heads: list[tuple[str, str]] = []
        self._bytes = bytearray()
        self._text: list[str] = []

    def package(self) -> io.BytesIO:
        notes = [(f"{kind}s", "".join(own)) for kind, own in self._notes.items()]
        return word_package(self._groups[0].story.xml(), notes + self._heads)

    def take(self, name: str, number: int | None, text: bytes) -> None:
        if name == BYTES:
            self._bytes += text
        elif name == UNICODE or name in _CHARACTERS:
            self._decode()
            self._text.append(_CHARACTERS.get(name) or chr((number or 0) % 0x10000))
        elif name != "uc":
            self._end_text()
            group = self._groups[-1]
            if name == OPEN:
                self._groups.append(inner := copy(group))
                inner.on_close = None
            elif name == CLOSE:
                self._groups.pop()
                if group.on_close:
                    group.on_close()
            else:
                self._begin(name, group)
                self._set_up(name, number or 0, group)
                self._set_look(name, number, group)
                self._lay_out(name, number or 0, group)

    def add_run(self, xml: str) -> None:
        self._end_text()
        group = self._groups[-1]
        if xml and "del" not in group.look:
            font = quoteattr(self._fonts.get(group.font, _RtfFont()).name)
            look = f"<w:rFonts w:ascii={font}/>{''.join(group.look.values())}"
            group.story.runs.append(f"<w:r><w:rPr>{look}</w:rPr>{xml}</w:r>")

    def _decode(self) -> None:
        if self._bytes:
            font = self._fonts.get(self._groups[-1].font, _RtfFont())
            text = self._bytes.decode(
                _CODE_PAGES.get(font.charset or 0, self._code_page), "replace"
            )
            is_western = "\ufffd" in text and font.charset == 0
            self._text.append(self._bytes.decode("cp1252", "replace") if is_western else text)
            self._bytes.clear()

    def _end_text(self) -> None:
        self._decode()
        if not self._text:
            return
        units, self._text = "".join(self._text).encode("utf-16", "surrogatepass"), []
        text, group = _NOT_XML.sub("", units.decode("utf-16", "replace")), self._groups[-1]
        if group.destination == "fonttbl":
            self._fonts.setdefault(group.font, _RtfFont()).name += text.rstrip("; ")
        elif group.destination == "colortbl":
            self._colours += [""] * text.count(";")
        elif group.destination == "ffl":
            group.form.entries.append(text)
        else:
            tag = "instrText" if group.destination == "fldinst" else "t"
            self.add_run(f"<w:{tag}>{escape(text)}</w:{tag}>")

    def _begin(self, name: str, group: _Group) -> None:
        """A group whose text goes elsewhere than that around it."""
        if name in ("fonttbl", "colortbl", "fldinst", "ffl", "nesttableprops"):
            group.destination = name
        elif name == "field":
            self.add_run('<w:fldChar w:fldCharType="begin"/>')
            group.form = _RtfField()
            end = '</w:t><w:fldChar w:fldCharType="end"/>'
            group.on_close = lambda: self.add_run(f"<w:t>{escape(group.form.drawn())}{end}")
        elif name in _NOTES or name in ("shptxt", "dptxbxtext") or _RUNNING_HEAD.fullmatch(name):
            group.story, group.look, group.paragraph, group.level = Story(), {}, {}, 0
            group.on_close = lambda: self._end_story(name, group.story.xml())

    def _end_story(self, name: str, xml: str) -> None:
        if kind := _NOTES.get(name):
            mark = f'w:id="{len(self._notes[kind])}"'
            self._notes[kind].append(f"<w:{kind} {mark}>{xml}</w:{kind}>")
            self.add_run(f"<w:{kind}Reference {mark}/>")
        elif head := _RUNNING_HEAD.fullmatch(name):
            self._heads.append((head[1], xml))
        else:
            self.add_run(f"<w:txbxContent>{xml}</w:txbxContent>")

    def _set_up(self, name: str, number: int, group: _Group) -> None:
        if name == "ansicpg" and number:
            self._code_page = {936: "gb18030", 10008: "gb18030"}.get(number, f"cp{number}")
        elif name == "deff":
            self._default_font = group.font = number
        elif name == "fcharset":
            self._fonts.setdefault(group.font, _RtfFont()).charset = number
        elif name in ("red", "green", "blue") and group.destination == "colortbl":
            self._colours[-1] += f"{number % 256:02X}"
        elif name in ("fftype", "ffres", "ffdefres"):
            group.form.settings[name] = number
        elif name == "shpfblwtxt" and number:
            self.add_run('<w:anchor behindDoc="1"/>')

    def _set_look(self, name: str, given: int | None, group: _Group) -> None:
        number, look = given or 0, group.look
        if name == "plain":
            group.font, look = self._default_font, {}
        elif name == "f":
            group.font = number
        elif tag := _SWITCHES.get(name):
            look = {key: one for key, one in look.items() if key != tag}
            look |= {} if given == 0 else {tag: f"<w:{tag}/>"}
        elif name in _SCRIPTS:
            look = look | _property("vertAlign", "baseline" if given == 0 else _SCRIPTS[name])
        elif name in ("up", "dn"):
            rise = 6 if given is None else number
            look = look | _property("position", rise if name == "up" else -rise)
        elif name == "fs":
            look = look | _property("sz", number)
        elif name == "cf":
            look = look | _property("color", self._colour(number))
        elif name in ("highlight", "cb", "chcbpat"):
            look = look | {"shd": self._shading(number)}
        group.look = look

    def _lay_out(self, name: str, number: int, group: _Group) -> None:
        is_nested = group.destination == "nesttableprops"
        shape, properties = self._shapes[is_nested], "".join(group.paragraph.values())
        if name in _PARAGRAPH_ENDS and "del" not in group.look:
            group.story.end_paragraph(group.level, properties)
        elif name == "pard":
            group.paragraph, group.level = {}, 0
        elif name in ("intbl", "itap"):
            group.level = max(group.level, 1) if name == "intbl" else max(number, 0)
            limits.refuse_past(limits.TABLE_DEPTH, group.level, "files:nested_tables")
        elif name == "outlinelevel":
            group.paragraph = group.paragraph | _property("outlineLvl", number)
        elif name == "cbpat":
            group.paragraph = group.paragraph | {"shd": self._shading(number)}
        elif name in ("cell", "nestcell"):
            group.story.end_cell(1 if name == "cell" else max(group.level, 2), properties)
        elif name in ("row", "nestrow"):
            group.story.end_row(shape)
        elif name == "trowd":
            self._shapes[is_nested] = RowShape()
        elif name == "trleft":
            shape.left = number
        elif name == "trhdr":
            shape.properties = "<w:tblHeader/>"
        elif name in _MERGES or name == "clcbpat":
            shape.cells[-1] += _MERGES.get(name) or self._shading(number)
        elif name == "cellx":
            shape.rights.append(number)
            shape.cells.append("")

    def _colour(self, number: int) -> str:
        return "".join(self._colours[number : number + 1]) or "auto"

    def _shading(self, number: int) -> str:
        return f'<w:shd w:fill="{self._colour(number)}"/>'


def _property(name: str, value: object) -> dict[str, str]:
    return {name: f'<w:{name} w:val="{value}"/>'}
