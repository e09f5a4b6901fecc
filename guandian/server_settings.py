"""What only the server needs to know, from the environment."""

from datetime import timedelta

from pydantic import Field

from guandian.settings import FromEnvironment


class ServerSettings(FromEnvironment):
    # Host names alone, with no scheme, port or wildcard; commas between them.
    allowed_hosts: str = Field(
        default="",
        examples=["reviews.example.com,192.168.1.20"],
        pattern=r"^(?:[\w.-]+|\[[0-9a-fA-F:]+\]|[\s,])*$",
    )
    session_hours: float = Field(default=12, gt=0, le=24 * 366)
    requests_per_minute: int = Field(default=20_000, gt=0)

    @property
    def host_names(self) -> list[str]:
        return self.allowed_hosts.replace(",", " ").lower().split()

    @property
    def session_length(self) -> timedelta:
        return timedelta(hours=self.session_hours)
