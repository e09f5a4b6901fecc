"""Words that the papers' networks leave out, written for this project after the usual Chinese lists."""

from collections.abc import Iterable
from string import punctuation
from typing import Literal

from engine.text import normalise

StopWords = Literal["all", "function", "none"]

_MARKS = normalise(punctuation + "。、…—·“”‘’《》〈〉「」『』【】〔〕")

_FUNCTION = """
的 地 得 了 着 过 之 所 者 啊 呀 吧 呢 嘛 哦 噢 啦 哇 呗 嗯 么 哟 喔 罢了 的话 来着
我 你 您 他 她 它 我们 你们 他们 她们 它们 咱 咱们 俺 自己 本人 大家 人家 别人 其 其他 其它 其中 其余
这 那 这个 那个 这些 那些 这里 那里 这儿 那儿 这边 那边 这种 那种 此 该 各 每 某 某些 本 另 另外
在 从 向 往 朝 于 以 对 对于 关于 至于 把 被 给 让 由 由于 为 为了 按 按照 根据 依照 通过
经过 随着 当 自 自从
和 与 及 以及 跟 同 或 或者 并 并且 而且 此外 同时 然后 接着 于是
因 因为 因此 所以 从而 以便 总之 例如 比如
是 有 来 去 到 个 些 一 一个 一些 一下 等 等等
时 时候 之后 之前 以后 以前 以上 以下 将 已 已经 正在 就 也 又 都
"""

# The usual lists hold these too, though dropping them can reverse a review's meaning.
_TELLING = """
不 没 没有 无 非 别 未 不是 不要 不如 不比 不怕 不然 不仅 不但 不管 不论 无论 并非 绝不 从不 毫不
但 但是 可是 不过 然而 却 而 而是 只是 只有 就是 虽 虽然 尽管 即使 哪怕 反而 否则 除了 除非 如果 要是
很 太 挺 更 最 极 较 比 还 还是 再 才 只 多 多少 十分 非常 有点 有些 几乎 甚至 这么 那么 这样 那样 如此
一般 可以 能 要 得了 而已 什么 怎么 怎样 怎么样 为什么 难道 哪 哪里 吗 唉 哎 哼 呵呵 哈哈
"""


def stop_words(which: StopWords) -> set[str]:
    """`function` keeps negation, contrast and degree. Both lists hold the punctuation marks."""
    if which == "none":
        return set()
    return {*_MARKS, *_FUNCTION.split(), *(_TELLING.split() if which == "all" else ())}


def proper_nouns(words: Iterable[str]) -> set[str]:
    """Those that jieba tags as the name of a person, a place, an organisation or another thing."""
    import rjieba

    return {
        word for word in words if all(tag.startswith(("nr", "ns", "nt", "nz")) for _, tag in rjieba.tag(word))
    }
