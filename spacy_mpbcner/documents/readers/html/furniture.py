"""Take a site's menus and footer off a page. What may be the page's own content stays."""

import re
from collections import deque
from itertools import islice

from .boxes import HtmlBox, HtmlLine
from .cell_slots import is_layout

_NAMES = re.compile(
    r"nav|menu|crumb|foot|header|banner|contentinfo|side|toolbar|share|relat|recommend|friend|"
    r"copyright|(?<![a-z])(top|head|bottom|hot|links?)(?![a-z])",
    re.I,
)
_LEADS_AWAY = re.compile(
    r"\W*(?:[您你]?(?:当前|现在|所在)+的?位置|[您你]的位置|首页\s*[>›»/]|[上下]一[篇条]|友情链接|"
    r"(?:相关|热门|热点|最新|推荐)(?:新闻|文章|链接|公告|信息|资讯|动态|推荐|阅读)\W*$)"
)
_FOOTER_SIGN = re.compile(
    r"ICP[备证]\W*\d|公网安备|网站标识码|版权所有(?![权人者归])|©|all rights reserved", re.I
)
_SITE_KEEPER = re.compile(r"\W*(?:[主承协]办|技术(?:支持|服务)|运行?维)")
_FOOTER_KEY = re.compile(
    r"\W*(?:(?:联系|办公|通[讯信])?(?:地址|电话)|邮|传真|客服|服务热线|建议使用|访问量|备案)"
)
_SUM = re.compile(r"\d\s*[万亿]?元|[¥￥]\s*\d|\d\.\d\d(?![\d.])")
_LETTER = re.compile(r"[^\W\d_]")
_MOST_LINES = 300  # No larger box is furniture as a whole.
_FOOTER_LINES = 30
_LABEL, _SHORT_LINE, _FOOTER = 7, 50, 300  # In letters.


def remove_furniture(root: HtmlBox) -> None:
    """A page with nothing else, such as a list of links, stays whole."""
    ending = {id(line) for line in deque(root.lines(), _FOOTER_LINES)}
    found: list[tuple[HtmlBox, int]] = []
    if _find(root, ending, found):
        for box, index in found:
            box.children[index] = HtmlLine("", (), "", is_cut=False)


def _find(box: HtmlBox, ending: set[int], found: list[tuple[HtmlBox, int]]) -> bool:
    """Says whether any text stays. A table of facts goes or stays as a whole."""
    stays = False
    for index, child in enumerate(box.children):
        if _is_furniture(child, ending):
            found.append((box, index))
        elif isinstance(child, HtmlLine):
            stays |= bool(child.text)
        elif child.display == "table" and not is_layout(child):
            stays |= any(child.lines())
        else:
            stays |= _find(child, ending, found)
    return stays


def _is_furniture(item: HtmlBox | HtmlLine, ending: set[int]) -> bool:
    lines = [item] if isinstance(item, HtmlLine) else list(islice(item.lines(), _MOST_LINES))
    links = [link for line in lines for link in line.links]
    signs = [line for line in lines if id(line) in ending and _FOOTER_SIGN.search(line.text)]
    if len(lines) == _MOST_LINES or not (links or signs):
        return False
    if any(_SUM.search(line.unlinked) for line in lines):
        return False
    if isinstance(item, HtmlBox) and any(getattr(one, "tag", "") == "th" for one in item.parts()):
        return False
    prose = [line for line in lines if not _is_links(line)]
    if signs:
        return _is_footer(prose, signs, is_named=_is_named(item))
    if _LEADS_AWAY.match(lines[0].text):
        return _letters(lines[0].unlinked) < _SHORT_LINE and all(map(_is_links, lines[1:]))
    if _is_named(item):
        is_mostly_links = sum(map(_letters, links)) > 2 * sum(_letters(one.text) for one in prose)
        return len(links) > 1 and is_mostly_links and all(map(_is_label, prose))
    is_bare = not any(re.search(r"\w", line.unlinked) for line in lines)
    return is_bare and len(links) > 3 and all(_letters(one) <= _LABEL for one in links)


def _is_footer(prose: list[HtmlLine], signs: list[HtmlLine], *, is_named: bool) -> bool:
    if sum(_letters(line.text) for line in prose) > _FOOTER:
        return False
    if is_named:
        return not any(re.search(r"\d\s*月\s*\d+\s*日", line.text) for line in prose)
    # An address above the footer's first words may be a notice's last.
    own = [line in signs or bool(_SITE_KEEPER.match(line.text)) for line in prose]
    is_sentence = any(line.text.endswith("。") for line in prose)
    keyed = (
        is_own or _FOOTER_KEY.match(line.text) for is_own, line in zip(own, prose, strict=True)
    )
    return all(own[:1]) and all(keyed) and not is_sentence


def _is_named(item: HtmlBox | HtmlLine) -> bool:
    if isinstance(item, HtmlLine):
        return False
    names = (item.attributes.get(name) or "" for name in ("id", "class", "role"))
    return any(map(_NAMES.search, (item.tag, *names)))


def _is_links(line: HtmlLine) -> bool:
    """Perhaps with a date or a tag beside each, but not as the value of a key."""
    is_mostly = sum(map(_letters, line.links)) > 2 * _letters(line.unlinked)
    is_keyed = re.search(r"[^\W\d]\s*[:：]", line.unlinked) and not _LEADS_AWAY.match(line.text)
    return bool(line.links) and (is_mostly or not _letters(line.unlinked)) and not is_keyed


def _is_label(line: HtmlLine) -> bool:
    return _letters(line.text) <= _LABEL and not re.search(r"[\d:：]", line.text)


def _letters(text: str) -> int:
    return len(_LETTER.findall(text))
