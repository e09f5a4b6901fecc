"""Who is acting, and what each role may do."""

from dataclasses import dataclass
from enum import StrEnum, auto

from engine.errors import ForbiddenError


class Role(StrEnum):
    ADMIN = auto()
    MERCHANT = auto()
    OFFICIAL = auto()
    ANNOTATOR = auto()
    REVIEWER = auto()


class Permission(StrEnum):
    SCORE = auto()  # run a model on a text
    IMPORT = auto()  # make datasets of reviews
    ANALYSE = auto()  # the merchant's charts and reports
    POLICY = auto()  # libraries, draft checks and datasets of stance
    LABEL = auto()
    REVIEW = auto()  # settle disagreements and withdraw other people's labels
    TRAIN = auto()  # train a model for one's own use
    PROMOTE = auto()  # change the model that everyone uses
    ADMINISTER = auto()  # users, backups and the audit log


_EVERYONE = {Permission.SCORE, Permission.LABEL}
GRANTS = {
    Role.ADMIN: set(Permission),
    Role.MERCHANT: _EVERYONE | {Permission.IMPORT, Permission.ANALYSE, Permission.TRAIN},
    Role.OFFICIAL: _EVERYONE | {Permission.POLICY, Permission.TRAIN},
    Role.ANNOTATOR: _EVERYONE,
    Role.REVIEWER: _EVERYONE | {Permission.REVIEW, Permission.TRAIN},
}


@dataclass(frozen=True)
class User:
    id: int
    name: str
    role: Role

    def __post_init__(self) -> None:
        object.__setattr__(self, "role", Role(self.role))  # the store gives a plain string

    @property
    def is_admin(self) -> bool:
        return self.role is Role.ADMIN

    def manages(self, owner_id: int) -> bool:
        return self.is_admin or self.id == owner_id

    def can(self, permission: Permission) -> bool:
        return permission in GRANTS[self.role]

    def require(self, permission: Permission) -> None:
        if not self.can(permission):
            raise ForbiddenError(
                f"Your role ({self.role}) does not allow this. Ask an administrator.",
                "您的角色没有这项权限，请联系管理员。",
            )


# Whoever has the machine: the command line, and the dashboard while there are no accounts.
LOCAL_USER = User(1, "local", Role.ADMIN)
