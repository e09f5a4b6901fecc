"""What reviews are about: the model's aspects, and topics that a merchant defines by keywords."""

import re
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from db.filters import Filter
from db.queries import insights, topics
from engine.errors import Message, UserError
from engine.insights.shares import Rows
from engine.labels import ASPECTS
from engine.wording import NAMES
from guandian.services.access import tidy_name
from guandian.services.insights.columns import content_stamp
from guandian.services.insights.selection import Selection
from guandian.users import Permission, User
from guandian.workspace import Workspace

MAX_TOPICS = 12
MAX_KEYWORDS = 20
MAX_KEYWORD_LENGTH = 20

Side = Literal["positive", "negative"]
SIDES: tuple[Side, Side] = ("positive", "negative")


@dataclass(frozen=True)
class Topic:
    """An aspect, or with `keywords` a merchant's own. That one takes its side from the review's sentiment."""

    key: str
    keywords: tuple[str, ...] = ()

    @property
    def name(self) -> Message:
        return Message(f"#{self.key}", f"#{self.key}") if self.keywords else NAMES[self.key]

    def reviews(self, chosen: Filter, side: Side) -> Filter:
        if not self.keywords:
            return replace(chosen, aspect=self.key, polarity=side)
        excluded = bool(chosen.labels) and side not in chosen.labels
        return replace(chosen, keywords=self.keywords, labels=(side,), ids=() if excluded else chosen.ids)


def list_topics(workspace: Workspace, user: User) -> list[Topic]:
    """The user's own. They apply to every dataset that the user looks at."""
    user.require(Permission.ANALYSE)
    with workspace.read() as connection:
        return [Topic(name, tuple(keywords)) for name, keywords in topics.listed(connection, user.id)]


def save_topic(workspace: Workspace, user: User, name: str, keywords: str) -> Topic:
    """Keywords are set apart by spaces or commas. A topic of the same name is replaced."""
    user.require(Permission.ANALYSE)
    words = tuple(dict.fromkeys(re.findall(r"[^\s,，、;；\0]+", keywords)))
    if not 0 < len(words) <= MAX_KEYWORDS or max(map(len, words)) > MAX_KEYWORD_LENGTH:
        raise UserError(
            f"Give 1 to {MAX_KEYWORDS} keywords of up to {MAX_KEYWORD_LENGTH} characters each.",
            f"请输入 1 到 {MAX_KEYWORDS} 个关键词，用空格隔开，每个不超过 {MAX_KEYWORD_LENGTH} 个字。",
        )
    topic = Topic(tidy_name(name), words)
    with workspace.write() as connection:
        if len({topic.key, *(row.name for row in topics.listed(connection, user.id))}) > MAX_TOPICS:
            raise UserError(
                f"You can have {MAX_TOPICS} topics. Delete one first.",
                f"最多可建 {MAX_TOPICS} 个话题，请先删除一个。",
            )
        topics.save(connection, user.id, topic.key, topic.keywords)
    return topic


def delete_topic(workspace: Workspace, user: User, name: str) -> None:
    user.require(Permission.ANALYSE)
    with workspace.write() as connection:
        topics.remove(connection, user.id, name)


def topic_rows(selection: Selection, user: User) -> dict[Topic, dict[Side, Rows]]:
    """The reviews that praise each aspect and topic, and those that complain of it."""
    none = np.zeros(0, dtype=np.intp)
    found = {
        Topic(aspect): {side: selection.opinions.get((side, aspect), none) for side in SIDES}
        for aspect in ASPECTS
    }
    for name, keywords in topics.listed(selection.connection, user.id):
        mentioned = _mentions(selection, user, name, tuple(keywords))
        sides = {side: selection.labels[side] for side in SIDES}
        found[Topic(name, tuple(keywords))] = {side: rows[mentioned[rows]] for side, rows in sides.items()}
    return found


def _mentions(selection: Selection, user: User, name: str, keywords: tuple[str, ...]) -> np.ndarray:
    dataset, connection = selection.dataset, selection.connection
    return selection.workspace.cached(
        ("topic", dataset.id, user.id, name),
        (keywords, content_stamp(connection, dataset)),
        lambda: selection.marks(insights.ids(connection, Filter((dataset.id,), keywords=keywords))),
    )
