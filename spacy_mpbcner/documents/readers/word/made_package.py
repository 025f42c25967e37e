"""Put a .docx together in memory, for the formats that are read by way of one."""

import io
import zipfile
from collections.abc import Iterable, Mapping

NAMESPACE = "http://schemas.microsoft.com/office/word/2003/wordml"  # The reader takes any.


def zipped(parts: Mapping[str, str | bytes]) -> io.BytesIO:
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file


def word_package(body: str, others: Iterable[tuple[str, str]]) -> io.BytesIO:
    """`others` are the kinds of the other parts, such as "header", each with the XML inside it."""
    parts = {"document.xml": ("document", body)}
    parts |= {f"{index:06}.xml": other for index, other in enumerate(others)}
    links = [f'<a Id="{name}" Type="{kind}" Target="{name}"/>' for name, (kind, _) in parts.items()]
    return zipped(
        {
            "_rels/.rels": '<a><a Id="a" Type="officeDocument" Target="document.xml"/></a>',
            "_rels/document.xml.rels": f"<a>{''.join(links)}</a>",
        }
        | {
            name: f'<w:{kind} xmlns:w="{NAMESPACE}">{xml}</w:{kind}>'
            for name, (kind, xml) in parts.items()
        }
    )
