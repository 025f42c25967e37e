"""What the words of a key, a heading or a row's name say about its figures, in any trade."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache

from ...core.meaning import Holds
from ...core.spelling import plain_figures

#: Nothing longer is read as a label, a figure or a line that states a unit.
LONGEST_LABEL = 80
_SIMPLIFIED = str.maketrans(
    "價費資產稅數碼編稱項總級類積長帳賬虧損潤債務結貨種別註備續欄績齡機傳電話郵證決預購銷報獎貼繳撥餘轉",
    "价费资产税数码编称项总级类积长账账亏损润债务结货种别注备续栏绩龄机传电话邮证决预购销报奖贴缴拨余转",
)
_WORDS: dict[Holds, str] = {
    "money": "额(?![定外])|价格?|费用?|款|[资现租本奖税罚基佣股押定酬约证纳偿老积问助学]金"
    "|收[入支]|支出|成本|[预决结概估]算数?|利润|收益|损益|[盈毛股红福]利|利息|亏损|损失|资产|负债|权益"
    "|资本|[投出工]资|薪酬?|报酬|补[贴助偿]|津贴|税收?|[产市价净原残货现]值|债[权务]|[借贷]方|折旧"
    "|摊销|准备|公积|应[收付发缴]|实[收付发缴]|现金流量?|结[余转]|营收|票房|造价"
    "|社保|绩效|[大小]写|amount|price|cost",
    "date": "日期|时间|年月|[始止期效告订生立记易款收货票]日|date",
    "quantity": "数量|[人户件次天笔台家股个份张头套页项辆场例床位岗工孔层点字]数|人[次员口]$|名额"
    "|(?<!金流)量$|面积|[体容]积|[长宽高厚深温浓速]度|里程|年龄|[工账]龄|[得评总扣加]分|分[数值]|成绩"
    "|工期|[保效货]期$|期限|年限|时长|学时"
    "|编制$|床位$|股份$|持股|员工$|qty|quantity",
    "ratio": "率|比[例重值]|[占配分同环]比|[增降涨跌]幅|幅度|增速|[系指倍]数|折扣|权重|进度|份额",
    "label": "[序编账卡证票文单型工学批图件包段记目类]号|[代编号]码|^号$|年度$|年份|月份|年级"
    "|排[名序]|名次|[行栏]次|页码|附注|注释|电话|手机|传真|邮编|联系方式|规格|等级|级别|^no\\.?$|^id$",
}
_WORD = {kind: re.compile(words, re.I) for kind, words in _WORDS.items()}
# A label that ends so names a text, whatever stands before: 收费标准 may be money, 付款方式 is not.
_TEXTUAL = re.compile(
    r"(?:名称|[姓户品]名|方式|来源|用途|性质|类[别型]|单位|机构|部门|人|地[址点]|内容|原因|依据|说明"
    r"|[甲乙买卖对供需租款包]方|备注|摘要|[项科]目|状态|账户|银行|币种)$|^是否"
)
# After a word of money, these make something else of a label: 付款凭证, 贷款月数, 价格分.
_OTHER_HEAD = re.compile(
    r"(?:[号码证据单期次级档户人者方序名]|期间|对象|(?<!部)分|[年月日])数?$|[笔批]$"
)
# Before 数, these still name a sum. 资产数 and 贷款数 may be counts.
_SUM_BEFORE_NUMBER = re.compile(
    r"(?:[额费税金算入出余转润本损助贴旧销]|[拨付收罚缴还]款|投资|[应实][收付发缴]|执行|送审|审计"
    r"|核[增减定]|审[增减]|申报|批复|下达|安排|到位|拨付|使用|支付|整改"
    r"|[本上同当全][期年月]|[期年][初末]|[合累]计|计划|实际|完成|增加|减少|发生|审定|账面)数$"
)
#: Words of a price for each of something.
FOR_EACH = (
    r"单价(?!合同)|均价|单位(?:成本|造价|价格)|[人户亩]均"
    r"|每(?:[平立]方|平米|公[斤里顷]|千[克瓦]|[股吨人户亩件台套个米斤])"
)
_BRACKETED = re.compile(r"[(\[][^()\[\]]*[)\]]")
_PERIOD = (
    r"(?:截至)?[\d一二三四五六七八九十〇第季上下半至./~—-]*+(?:[年月日度初末底份]|以[内上])"
    r"|(?:19|20)\d\d(?:[-./]\d\d?){0,2}"
    r"|[本当同去今期][期年月初末]|上期|全年"
)
#: Words that say when, or which share of a whole, and leave it to others to say of what.
_NEUTRAL = re.compile(
    rf"(?:{_PERIOD}|[合小总累]计|其[他它中]:?|增加|减少|增减|变动|发生|计提|转[入出回销]|[收核]销|收回"
    r"|实际|计划|完成|目标|调整[前后]?|审定|账面|差异|指标|[数值]|合并|母公司|[比较与]|/)++"
)
_TOTAL = re.compile(
    r"(?:[合小总共]计(?:数|金?额)?|total):?$|^[合小总]计(?![划量算师])"
    r"|汇总$|^(?:总和|(?:本[年月期季])?累计|[过转承接][次下前上]页)$",
    re.I,
)
_PART = re.compile(r"[(\[]?其中|(?:平均|最[高低大小])[值数]?$")
_BALANCE = re.compile(
    r"(?:余额|结[余存]|剩余(?:资金)?|[上前][年期月]结转|结转下[年期月]|[期年月][初末])(?:数|[金余]?额)?$"
)
_FIGURE = re.compile(
    r"(?:\+|(?P<minus>[-−(△]))?[¥$]?(?P<digits>\d{1,3}(?:,\d{3}){1,6}|\d{1,20})"
    r"(?P<decimals>\.\d{1,12})?\)?(?P<unit>[万亿]?元|[万亿%])?"
)
SERIAL = re.compile(r"[(\[]?(?:\d{1,6}|[一二三四五六七八九十]{1,3}|[①-⑳])[)\].、]?")
NOTHING = re.compile(r"[-—–_/\\]+|无|不适用")
NOTE = re.compile(r"[(\[]?(?:备?注|说明|附注|(?:资料|数据)来源)\d?:.")
YEAR = re.compile(r"(?:19|20)\d\d")


def plain(text: str) -> str:
    """Without spaces, and with the characters that the rules know in their simple forms."""
    words = "".join(text.split())
    return words if words.isascii() else plain_figures(words).translate(_SIMPLIFIED)


def without_brackets(label: str) -> str:
    return _BRACKETED.sub("", label).rstrip(":")


@lru_cache(4096)
def find_holds(label: str, at_end: bool = False) -> Holds | None:
    """The last word decides, as Chinese puts the head last: 资产负债率 is a ratio.

    `at_end` is for what may be a name, as 某某资产管理公司 is.
    """
    words = without_brackets(plain(label[-LONGEST_LABEL:])).partition("/")[0]
    if _TEXTUAL.search(words):
        return None
    if _NEUTRAL.fullmatch(words) and words not in ("年度", "月份", "年份", "年月"):
        return None
    ends = {
        kind: (found[-1].end(), len(found[-1][0]))
        for kind, word in _WORD.items()
        if (found := [*word.finditer(words)]) and (found[-1].end() == len(words) or not at_end)
    }
    kind = max(ends, key=ends.__getitem__, default=None)
    if kind == "money" and words[ends[kind][0] :] == "数" and not _SUM_BEFORE_NUMBER.search(words):
        return None
    if kind == "money" and _OTHER_HEAD.search(rest := words[ends[kind][0] :]):
        is_period = len(rest.rstrip("数")) > 1 and _NEUTRAL.fullmatch(rest)
        return kind if is_period or "每" in rest else None
    return kind


@lru_cache(4096)
def is_neutral(label: str) -> bool:
    return bool(_NEUTRAL.fullmatch(without_brackets(plain(label[:LONGEST_LABEL]))))


def may_name_count(label: str) -> bool:
    """As 项目数 does, where no word says what is counted."""
    words = without_brackets(plain(label[-LONGEST_LABEL:]))
    return words.endswith("数") and not _SUM_BEFORE_NUMBER.search(words)


@lru_cache(4096)
def is_textual(label: str) -> bool:
    return bool(_TEXTUAL.search(without_brackets(plain(label[-LONGEST_LABEL:]))))


@lru_cache(4096)
def names_total(label: str) -> bool:
    return len(label) < LONGEST_LABEL and bool(_TOTAL.search(without_brackets(plain(label))))


@lru_cache(4096)
def names_part(label: str) -> bool:
    return bool(_PART.match(plain(label[:LONGEST_LABEL])))


@lru_cache(4096)
def names_balance(label: str) -> bool:
    return bool(_BALANCE.search(without_brackets(plain(label[-LONGEST_LABEL:]))))


def read_figure(plain_text: str) -> tuple[Decimal, str] | None:
    """A cell that is one figure in digits, and the unit after it."""
    if not (found := _FIGURE.fullmatch(plain_text)):
        return None
    size = Decimal(found["digits"].replace(",", "") + (found["decimals"] or ""))
    return -size if found["minus"] else size, found["unit"] or ""


def numbers_columns(plains: Sequence[str]) -> bool:
    """Whether a row under a head only gives each column a number, for formulas to name it by."""
    return plains[0] in ("栏次", "列次") or [*plains] == [
        *map(str, range(1, max(len(plains), 4) + 1))
    ]


def is_figure(plain_text: str) -> bool:
    return bool(_FIGURE.fullmatch(plain_text))
