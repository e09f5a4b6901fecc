"""An invented library for the draft check's tests. None of it is real law."""

from datetime import date

from engine.policy.checking.check import check_draft
from engine.policy.checking.index import ClauseIndex
from engine.policy.metadata import from_record, parse_document
from engine.policy.validity import settle

DAY = date(2026, 6, 1)

BEES = """第一条 为了规范养蜂活动，制定本法。
第二条 禁止在蜜源保护区内喷洒高毒农药。
第三条 养蜂人应当为蜂箱悬挂检疫标识。
第四条 任何单位和个人不得侵占、毁损、涂改或者拆除蜂场警示标志。
第五条 养蜂人应当自转场之日起十五日内向蜂业主管部门报告蜂群数量。
第六条 蜂蜜采收记录的保存期限不得少于二年。
第七条 蜂场不得招用未满十八周岁的人员从事取毒作业。
第八条 养蜂人有权查阅蜜源植物的施药记录。
第九条 未经批准，不得擅自引进境外蜂种。
第十条 禁止在学校周边放置蜂箱，但用于教学观察的除外。
第十一条 任何单位和个人不得阻挠养蜂人转场放蜂。
第十二条 禁止下列危害蜂群的行为：
（一）盗取蜂王或者巢脾；
（二）用烟火熏烧野生蜂巢；
（三）向蜂场倾倒工业废水；
（四）在越冬期敲击震动蜂箱。
第十三条 违反本法第二条规定的，由蜂业主管部门责令改正，\
对单位处一万元以上五万元以下罚款，对个人处二百元以上二千元以下罚款。
第十四条 在蜂蜜中掺入糖浆的，没收违法所得，并处货值金额二倍以上五倍以下罚款；\
情节严重的，处货值金额五倍以上十倍以下罚款。
第十五条 蜂农合作社有五分之一以上的社员提议，应当召开临时社员大会。
第十六条 县级人民政府可以划定禁止放养胡蜂的区域。
第十七条 本法自2020年1月1日起施行。《蜂群管理暂行条例》同时废止。"""


def document(title, text, kind="法律", **facts):
    return from_record({"title": title, "text": text, "kind": kind, "date": "2019-06-01", **facts})


LAW = document("示例养蜂法", BEES)


def check(text, *documents, day=DAY):
    return check_draft(parse_document(text), ClauseIndex.build(settle(documents or [LAW])), day)


def finding(text, *documents, day=DAY):
    """What decides the verdict on the text's last clause."""
    return check(text, *documents, day=day).clauses[-1].main


def regulation(*articles, title="杭州市养蜂管理条例"):
    return "\n".join([title, *(f"第{number}条 {text}" for number, text in enumerate(articles, 1))])


def notice(*points):
    numbered = (f"{'一二三四五'[place]}、{text}" for place, text in enumerate(points))
    return "\n".join(["杭州市人民政府关于加强养蜂管理的通知", *numbered])
