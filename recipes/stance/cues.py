"""The words with which official Chinese takes a side, and the opposites that can take their place."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple


class Kind(NamedTuple):
    """Cues of one stance that fit the same place in a clause, and the opposites that fit there too."""

    name: str
    label: str
    words: list[str]
    opposites: list[str]


def _kind(name: str, label: str, words: str, opposites: str) -> Kind:
    return Kind(name, label, words.split(), opposites.split())


KINDS = (
    _kind(
        "may",
        "support",
        "可以 有权 方可 均可",
        "不得 无权 不能 不可以 不宜 不准 一律不得 暂不 不再 不应 也不得 严禁 禁止 不予 不许 "
        "原则上不得 暂停 不允许",
    ),
    _kind(
        "must",
        "support",
        "应当 必须 应当优先 应当及时",
        "不得 不再 无需 无须 不必 不应当 可以不 不宜 暂不 严禁 停止 不予 暂停 一律不得",
    ),
    _kind(
        "encourage",
        "support",
        "鼓励和支持 鼓励、支持 鼓励支持 支持和鼓励 鼓励和引导 鼓励、引导 鼓励 支持 大力支持 重点支持 "
        "提倡 倡导 允许 准予 引导",
        "禁止 严禁 限制 严格限制 从严限制 严格控制 从严控制 不鼓励 不支持 不予支持 不再支持 不提倡 "
        "不允许 不准 不接受 暂停 暂停批准 暂不允许 叫停 反对 不再受理 不得允许 坚决制止 劝阻 不主张 "
        "停止批准 谢绝",
    ),
    _kind(
        "promote",
        "support",
        "大力发展 积极发展 加快发展 重点发展 优先发展 大力推广 推广应用 推广使用 推广 推行 全面推行 "
        "加快推进 大力推进 积极推进 深入推进 持续推进 推进 推动 加快建设 培育 培育壮大 扶持 扩大 加大 "
        "增加 深入实施 积极开展 探索 促进 加强 放宽",
        "压减 严控 严格控制 逐步淘汰 逐步取消 取消 叫停 暂停 暂缓 停止 全面停止 限制 收紧 缩减 削减 "
        "压缩 不再推进 不再发展 禁止 终止 清退 抑制 逐步退出 从严审批 遏制 废止",
    ),
    _kind(
        "grant",
        "support",
        "给予 享受 予以 纳入 优先",
        "不再{} 不得{} 不予{} 暂停{} 停止{} 暂不{} 一律不{}",
    ),
    _kind(
        "ban",
        "oppose",
        "禁止 严禁 全面禁止 严格禁止 不允许",
        "允许 鼓励 准予 准许 支持 提倡 可以 放开 逐步放开 不再禁止 不限制 不再限制 恢复 不得阻止 "
        "不得限制 不得禁止 任何单位不得阻挠 欢迎 优先安排 不禁止 经批准可以",
    ),
    _kind(
        "may not",
        "oppose",
        "不得 不准 一律不得 不得擅自 无权 不宜 不再 不予 不能",
        "可以 有权 均可 仍可 也可以 应当 还应当 可以自主 可以自行 应当优先 可 必须 可继续 获准 亦可 "
        "经批准可以 可以依法",
    ),
    _kind(
        "curb",
        "oppose",
        "严格控制 从严控制 严控 严格限制 限制 压减 压缩 削减 淘汰 逐步淘汰 加快淘汰 取消 减少 降低 "
        "暂停 关停 停止",
        "放开 逐步放开 扩大 稳步扩大 增加 适当增加 重点发展 大力发展 鼓励 支持 保留 继续保留 恢复 "
        "放宽 推广 不再限制 扶持 保障",
    ),
    _kind(
        "fight",
        "oppose",
        "打击 严厉打击 依法打击 依法查处 严肃查处 查处 遏制 坚决遏制 防止 防范 防范化解 避免 杜绝 "
        "消除 整治 取缔 制止 纠正 反对 抵制 惩治 破除 预防",
        "允许 放开 逐步放开 鼓励 支持 保护 提倡 容许 默许",
    ),
)

# Doing one of these to a thing is bad for it, so a ban on the act protects the thing.
HARMS = (
    "破坏|损坏|损毁|毁坏|毁损|损害|危害|侵害|侵犯|侵占|阻挠|阻碍|妨碍|妨害|干扰|干涉|干预|扰乱|歧视|"
    "虐待|挪用|截留|克扣|泄露|污损|阻止|剥夺"
)

_KIND_OF = {word: kind for kind in KINDS for word in kind.words}
_CUE = re.compile("|".join(sorted(_KIND_OF, key=len, reverse=True)))
# After these a cue word is a noun or an adjective: 技术支持, 的限制, 不受限制.
_NOT_A_CUE_AFTER = (
    "的",
    "不",
    "受",
    "技术",
    "政策",
    "资金",
    "或者",
    "和",
    "、",
    "《",
    "“",
    "许",
    "认",
    "责令",
    "安全",
)
_NOT_A_CUE_BEFORE = ("的", "性", "类", "权", "和", "或", "、", "，", "。", "；", "值", "区")
_CLAUSE_END = re.compile("[，。；：,;！？（(]|$")


class Cue(NamedTuple):
    """`text[start:end]` is the cue, and `text[end:scope_end]` the rest of its clause."""

    kind: Kind
    start: int
    end: int
    scope_end: int


def cues(text: str) -> Iterator[Cue]:
    for match in _CUE.finditer(text):
        start, end = match.span()
        if not text.endswith(_NOT_A_CUE_AFTER, 0, start) and not text.startswith(_NOT_A_CUE_BEFORE, end):
            clause_end = _CLAUSE_END.search(text, end)
            yield Cue(_KIND_OF[match[0]], start, end, clause_end.start() if clause_end else len(text))


def has_cue(text: str) -> bool:
    return _CUE.search(text) is not None


def reverse(text: str, cue: Cue, rng: random.Random) -> str:
    """The sentence with one edit, which turns the cue to the other side."""
    before, scope, after = text[: cue.start], text[cue.end : cue.scope_end], text[cue.scope_end :]
    if cue.kind.name == "ban" and before[-1:] in "，；" and rng.random() < 0.1:
        return f"{before}{rng.choice(('取消', '放宽', '解除'))}{scope}的限制{after}"
    return before + rng.choice(cue.kind.opposites).format(text[cue.start : cue.end]) + scope + after
