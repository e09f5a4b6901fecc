"""Messages for users, in both of the product's languages."""

from typing import Literal, NamedTuple

Language = Literal["en", "zh"]


class Message(NamedTuple):
    """Plain text, never Markdown or HTML: it may quote what a user wrote."""

    en: str
    zh: str

    def say(self, language: Language) -> str:
        return self.zh if language == "zh" else self.en


class UserError(Exception):
    """Something that the user can mend. It says what, where and what next, and shows no traceback."""

    def __init__(self, en: str, zh: str) -> None:
        super().__init__(en, zh)
        self.message = Message(en, zh)

    def __str__(self) -> str:
        return self.message.en


class NotFoundError(UserError):
    """The thing does not exist, or this user may not know that it does."""


class ForbiddenError(UserError):
    """This user may not do that."""


class TooLargeError(UserError):
    """The input is past a stated limit."""


class NoColumnError(UserError):
    """The column that is needed was not found. The user could choose it from `headers`."""

    def __init__(self, en: str, zh: str, headers: tuple[str, ...]) -> None:
        super().__init__(en, zh)
        self.headers = headers
