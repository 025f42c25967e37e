"""Turn Word's two formats of one XML file into a .docx. Web systems export them as .doc."""

import base64
import io

from lxml import etree

from ..office import Element, attribute, name_of
from .made_package import NAMESPACE, word_package, zipped

_WORD = f"{{{NAMESPACE}}}"
_NEW_NAMES = {"vmerge": "vMerge", "hmerge": "hMerge"}
_ANNOTATIONS = {"Word.Deletion": "del", "Word.Comment": "comment"}


def convert_word_xml(root: Element) -> io.BytesIO:
    return _from_parts(root) if name_of(root) == "package" else _from_2003(root)


def _from_parts(root: Element) -> io.BytesIO:
    parts = {}
    for part in root.iterfind("{*}part"):
        xml, name = part.find("{*}xmlData/*"), attribute(part, "name").lstrip("/")
        binary = part.findtext("{*}binaryData", "")
        parts[name] = base64.b64decode(binary + "==") if xml is None else etree.tostring(xml)
    return zipped(parts)


def _from_2003(root: Element) -> io.BytesIO:
    """It has a .docx's paragraphs and tables, but its notes and headers stand within them."""
    etree.strip_elements(root, "{*}binData")
    for element in root.iter("{*}annotation", "{*}vmerge", "{*}hmerge"):
        name = _NEW_NAMES.get(name_of(element)) or _ANNOTATIONS.get(attribute(element, "type"))
        element.tag = _WORD + (name or "ins")
    body = root.find("{*}body")
    others = [("styles", _xml(root.iterfind("{*}styles/*")))]
    for kind in ("footnote", "endnote", "comment"):
        notes = list(body.iter(_WORD + kind))
        for number, note in enumerate(notes):
            note.set(_WORD + "id", str(number))
            note.getparent().replace(note, etree.Element(f"{_WORD}{kind}Reference", note.attrib))
        others.append((f"{kind}s", _xml(notes)))
    for kind, tag in ("header", "hdr"), ("footer", "ftr"):
        others += [(kind, _xml(one)) for one in body.iter(_WORD + tag)]
        etree.strip_elements(body, _WORD + tag)
    return word_package(_xml([body]), others)


def _xml(elements: Element) -> str:
    return "".join(etree.tostring(one, encoding="unicode", with_tail=False) for one in elements)
