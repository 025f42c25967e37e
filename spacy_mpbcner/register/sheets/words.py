"""The workbook's own words."""

from ...core.languages import CHINESE
from ..mentions import BY_OCR, LOW_SCORE
from ..values.value import (
    CAPITALS_DIFFER,
    COUNTED_ELSEWHERE,
    UNCLEAR_DATE,
    UNCLEAR_FIGURE,
    UNCLEAR_SIGN,
    UNIT_ELSEWHERE,
)

CHECK = "check"
JOINT = "; "
# Each column's Chinese title, and its width.
COLUMNS = {
    "document": ("文件", 24),
    "label": ("类别", 11),
    "text": ("原文", 30),
    "score": ("得分", 9),
    "start": ("起点", 8),
    "end": ("终点", 8),
    "context": ("上下文", 90),
    "place": ("位置", 24),
    "name": ("名称", 34),
    "yuan": ("金额（元）", 18),
    "amount": ("数额", 18),
    "amount to": ("数额上限", 14),
    "unit": ("计量单位", 11),
    "date": ("日期", 12),
    "date to": ("截止日期", 12),
    "vague": ("约数", 9),
    "source": ("来源", 11),
    CHECK: ("待核", 26),
    "other spellings": ("其他写法", 34),
    "count": ("次数", 9),
    "file count": ("文件数", 12),
    "files": ("所在文件", 48),
    "first document": ("首见文件", 24),
    "first place": ("首见位置", 24),
    "amounts": ("数额原文", 26),
    "sentence": ("句子", 90),
    "state": ("状态", 14),
    "reason": ("原因", 110),
}
_WORDS = {
    "mentions": "明细",
    "entities": "实体汇总",
    "co-occurrence": "金额共现",
    "skipped": "未读取",
    "read in part": "部分读取",
    "model": "模型",
    "rule": "规则",
    "confirmed": "已确认",
    "repeat": "重现",
    "short_name": "简称",
    LOW_SCORE: "得分低",
    BY_OCR: "OCR识别",
    UNCLEAR_FIGURE: "数额不明",
    UNCLEAR_SIGN: "正负不明",
    UNCLEAR_DATE: "日期不明",
    UNIT_ELSEWHERE: "单位在表头",
    CAPITALS_DIFFER: "大小写不符",
    COUNTED_ELSEWHERE: "与另一行为同一笔",
    "value": "数值",
    "yes": "是",
    "input": "输入",
}


def say(lang: str, *words: str) -> str:
    """Titles, sources or doubts, in one cell."""
    if lang == CHINESE:
        words = tuple(COLUMNS[one][0] if one in COLUMNS else _WORDS.get(one, one) for one in words)
    return JOINT.join(dict.fromkeys(words))
