"""Code points that look like a Chinese character and are not it, such as ⽅ for 方.

Fonts draw both with one glyph, so PDFs, and the files that were made from them, have either.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping

_SIMPLIFIED_RADICALS = (
    "⺁厂 ⺇几 ⺌小 ⺎兀 ⺏尣 ⺐尢 ⺒巳 ⺓幺 ⺛旡 ⺜日 ⺝月 ⺟母 ⺠民 ⺩王 ⺮竹 "
    "⺶羊 ⺼肉 ⺽臼 ⻁虎 ⻄西 ⻅见 ⻆角 ⻉贝 ⻊足 ⻋车 ⻑長 ⻒镸 ⻓长 ⻔门 ⻗雨 "
    "⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 ⻝食 ⻡首 ⻢马 ⻣骨 ⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 "
    "⻪黾 ⻫斉 ⻬齐 ⻭歯 ⻮齿 ⻯竜 ⻰龙 ⻱龜 ⻲亀 ⻳龟 ⼾户 "
)
_USUAL_CHARACTERS = {
    code: unicodedata.normalize("NFKC", chr(code))
    for code in (*range(0x2F00, 0x2FD6), *range(0xF900, 0xFB07))
} | {ord(pair[0]): pair[1] for pair in _SIMPLIFIED_RADICALS.split()}


def mender(others: Mapping[int, str]) -> Callable[[str], str]:
    """Gives a text its usual characters, and mends `others` too. Most texts need only a search."""
    table = _USUAL_CHARACTERS | dict(others)
    wrong = re.compile(f"[\u2e80-\u2fdf\uf900-\ufb06{re.escape(''.join(map(chr, others)))}]")
    return lambda text: text.translate(table) if wrong.search(text) else text
