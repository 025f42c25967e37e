"""Give what was read from an altChunk, a file within a .docx, its places in the whole."""

from collections.abc import Callable, Iterable, Iterator

from ....core.blocks import Place
from ...text import Content, Paragraph, Table

#: Reads a file from its name and its bytes.
ChunkReader = Callable[[str, bytes], Iterable[Content]]


def placed(
    contents: Iterable[Content], next_place: Callable[[str], Place], within: Place | None
) -> Iterator[Content]:
    numbers: dict[tuple[str, str | int], Place] = {}

    def moved(content: Content) -> Content:
        if isinstance(content, Table):
            return Table(
                [one._replace(content=[*map(moved, one.content)]) for one in content.cells]
            )
        kind = next(iter(content.place))
        if not within and (key := (kind, content.place[kind])) not in numbers:
            numbers[key] = next_place(kind)
        return Paragraph(content.text, within or content.place | numbers[key], *content[2:])

    return map(moved, contents)
