"""Invented leases, each with the rows that a user would fill in for it."""

import random
import re

from spacy_mpbcner.core.entities import Entity, Record
from spacy_mpbcner.register.rows.learning import Taught
from spacy_mpbcner.register.rows.user_table import UserColumn, UserTable, answer_of

COLUMNS = [
    UserColumn("序号"),
    UserColumn("合同编号"),
    UserColumn("出租方"),
    UserColumn("承租方"),
    UserColumn("租金（万元）", "万元"),
    UserColumn("到期日"),
    UserColumn("备注"),
]
TABLE = UserTable(COLUMNS, (), "文件")
_SYLLABLES = "岚澄沐珩栩骁芮昶骐砚漪朔"


def answers(cells):
    return {c.name: answer_of(cells[c.name], c) for c in COLUMNS if c.name in cells}


def lease(number, tenants=None):
    """Some are prose, and the others have a table."""
    chance = random.Random(number)
    names = {"".join(chance.sample(_SYLLABLES, 3)) + "有限公司" for _ in range(9)}
    owner, agent, *others = chance.sample(sorted(names), len(names))
    code, rows, lines = f"ZL-2031-{chance.randrange(1000, 9999)}", [], []
    for tenant in others[: tenants or 1 + number % 3]:
        rent, deposit, month = (
            chance.randrange(11, 99),
            chance.randrange(2, 9),
            chance.randint(1, 9),
        )
        lines.append(
            f"{tenant}\t{deposit}0000\t{rent}0000\t2033年{month}月8日"
            if number % 2
            else f"租给{tenant}，押金{deposit}万元，年租金{rent}万元，"
            f"租期自2031年1月9日至2033年{month}月8日。"
        )
        cells = {"合同编号": code, "出租方": owner, "承租方": tenant, "租金（万元）": str(rent)}
        rows.append(answers(cells | {"到期日": f"2033/{month}/8", "备注": "已复核"}))
    head = "承租人\t押金（元）\t年租金（元）\t期满\n" * (number % 2)
    text = f"合同编号：{code}\n\n出租人：{owner}\n\n经办机构：{agent}\n\n{head}" + "\n".join(lines)
    return Record(text + "\n\n2030年12月2日", [], {"file": f"{number}.txt"}), rows


def names_in(text):
    """What a model that knows only organisations would propose."""
    return [Entity(*one.span(), "ORG", 0.9) for one in re.finditer(r"\w{3}有限公司", text)]


def taught(count):
    leases, serial = [*map(lease, range(count))], 0
    for _, rows in leases:
        for row in rows:
            row |= answers({"序号": str(serial := serial + 1)})
    return [Taught(record, names_in(record.text), rows) for record, rows in leases]
