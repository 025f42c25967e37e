"""Tables to learn from, besides IM-TQA's own: those rearranged, and made-up lists and forms."""

import random
from collections.abc import Callable, Iterator

from spacy_mpbcner.documents.tables.grid import GridCell

Marks = dict[GridCell, str]

_SYLLABLES = "青岚远岫华信安泰宏达东明海川金桥永兴瑞丰江宁德润天成新源"
_THINGS = "打印机 办公桌 水泥 钢筋 空调 服务器 保洁服务 复印纸 差旅费 会议费 道路养护 大米 监理"
# Properties that offices record, by the kind of value that each has.
_PROPERTIES = {
    "body": "单位 单位名称 供应商 供应商名称 甲方 乙方 收款单位 付款方 申请单位 承办单位 客户名称 "
    "对方户名 企业名称 采购人 承包人 出租方 当事人 主管部门 开户银行 代理机构 债务人",
    "person": "姓名 联系人 负责人 经办人 法定代表人 申请人 审核人 户主 项目经理 制表人 收款人",
    "project": "项目 项目名称 合同名称 工程名称 事项 用途 摘要 内容 事由",
    "thing": "品名 名称 货物名称 资产名称 科目 类别 服务名称 费用类型",
    "place": "地址 地点 住所 所在地 联系地址 地区 建设地点",
    "code": "编号 合同编号 项目编号 凭证号 发票号码 规格型号 文号 账号 统一社会信用代码",
    "phone": "电话 联系电话 联系方式 手机 传真",
    "date": "日期 时间 签订日期 付款日期 开始时间 截止日期 出生年月 登记日期",
    "year": "年度 年份",
    "money": "金额 合同金额 单价 总价 预算 报价 支出 收入 余额 价款 补助标准 拨款 决算数 造价",
    "count": "数量 人数 件数 面积 得分 排名 工期 年龄",
    "share": "比例 占比 税率 完成率",
    "word": "备注 状态 结果 性质 方式 职务 性别 是否完成 意见 期限 品牌 计量单位",
}
_WORDS = "无 是 否 合格 已完成 转账 男 女 主任 同意 一年 详见附件 国产 台 套 通过 正常 国有 /"


def rearrange(tables: list[Marks], chance: random.Random) -> Iterator[Marks]:
    """Without its head, cut short, lengthened, or over another table."""
    by_width: dict[int, list[Marks]] = {}
    for table in tables:
        by_width.setdefault(_width(table), []).append(table)
    for table in tables:
        yield _stack(table, chance.choice([table, *chance.choices(by_width[_width(table)], k=2)]))
        heads = [cell for cell, mark in table.items() if mark.startswith("column")]
        depth = max((cell.bottom for cell in heads), default=0)
        body = {cell: mark for cell, mark in table.items() if cell.top >= depth}
        if not (0 < depth <= 3 and body):
            continue
        yield chance.choice(
            [
                body,
                {cell: mark for cell, mark in table.items() if cell.top <= depth},
                _stack(_stack(table, body), body),
            ]
        )


def _width(table: Marks) -> int:
    return max(cell.right for cell in table)


def _stack(upper: Marks, lower: Marks) -> Marks:
    drop = max(cell.bottom for cell in upper) - min(cell.top for cell in lower)
    moved = (one._replace(top=one.top + drop, bottom=one.bottom + drop) for one in lower)
    return upper | dict(zip(moved, lower.values(), strict=True))


def make_up(chance: random.Random) -> Marks:
    """A list, a form, or a form with a list in it."""
    width = chance.choice([2, 3, 4, 4, 4, 5, 6, 6, 8])
    if width % 2 or width > 6 or chance.random() < 0.3:
        return _make_list(chance, width, has_head=chance.random() < 0.8)
    table = _make_form(chance, width)
    if width > 2 and chance.random() < 0.4:
        table = _stack(table, _make_list(chance, width, has_head=True))
        if chance.random() < 0.5:
            table = _stack(table, _make_form(chance, width))
    return table


def _make_list(chance: random.Random, width: int, has_head: bool) -> Marks:
    columns = [_pick_property(chance) for _ in range(width)]
    columns[0] = _pick_property(chance, ["body", "person", "project", "thing", "code", "date"])
    is_numbered, table = chance.random() < 0.5, {}
    for column, (name, fill) in enumerate(columns):
        is_serial = is_numbered and not column
        if has_head:
            table[GridCell("序号" if is_serial else name, 0, column, 1, column + 1)] = (
                "column_attribute"
            )
        table |= {
            GridCell(str(row) if is_serial else fill(), row, column, row + 1, column + 1): (
                "" if column else "row_index"
            )
            for row in range(1, 9)
        }
    height = chance.choice([1, 1, 2, 3, 5, 8]) + (not has_head)
    return {
        cell: mark
        for cell, mark in table.items()
        if cell.top <= height and (mark or chance.random() < 0.95)
    }


def _make_form(chance: random.Random, width: int) -> Marks:
    table, colon = {}, chance.choice(["", "", "："])
    for row in range(chance.randint(1, 6)):
        lefts = range(0, width, 2) if chance.random() < 0.65 else [0]
        for left, right in zip(lefts, [*lefts[1:], width], strict=True):
            name, fill = _pick_property(chance)
            table[GridCell(name + colon, row, left, row + 1, left + 1)] = "row_attribute"
            if chance.random() < 0.93:
                table[GridCell(fill(), row, left + 1, row + 1, right)] = ""
    return table


def _pick_property(
    chance: random.Random, kinds: list[str] | None = None
) -> tuple[str, Callable[[], str]]:
    kind = chance.choice(kinds or [*_PROPERTIES, "money", "money", "body"])
    name = chance.choice(_PROPERTIES[kind].split())
    if kind == "money":
        name += chance.choice(["", "", "（元）", "（万元）"])
    style = chance.random()
    return name, lambda: _make_value(kind, chance, random.Random(style))


def _make_value(kind: str, chance: random.Random, style: random.Random) -> str:
    """`style` makes the choices that a column's cells share."""
    name, thing = "".join(chance.sample(_SYLLABLES, 2)), chance.choice(_THINGS.split())
    number = chance.randrange(1, 10 ** chance.randint(2, 7))
    forms = {
        "body": [name + chance.choice(["建设有限公司", "县水利局", "市人民医院", "公司", "中学"])],
        "person": [chance.choice("王李张刘陈杨赵周") + name[: chance.randint(1, 2)]],
        "project": [name + chance.choice(["路改造工程", f"{thing}采购项目", "河道治理"]), thing],
        "thing": [thing],
        "place": [f"{name}市{name[::-1]}路{number % 300}号", f"{name}县"],
        "code": [f"HT-2023-{number % 1000:03}", f"{number:08}", f"{name}〔2023〕{number % 90}号"],
        "phone": [f"0571-8{number:07}", f"139{number:08}"],
        "date": [f"2023-05-{number % 18 + 10}", f"2023年{number % 12 + 1}月{number % 28 + 1}日"],
        "year": [str(2015 + number % 9)],
        "money": [str(number), f"{number / 100:,.2f}", f"{number / 10}", f"{number % 900}万元"],
        "count": [str(number % 200)],
        "share": [f"{number % 100}%"],
        "word": [chance.choice(_WORDS.split())],
    }
    return style.choice(forms[kind])
