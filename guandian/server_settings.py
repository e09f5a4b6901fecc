"""What only the server needs to know, from the environment."""

from datetime import timedelta

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.errors import UserError


class ServerSettings(BaseSettings):
    """Each field is read from GUANDIAN_<NAME>."""

    model_config = SettingsConfigDict(env_prefix="GUANDIAN_", env_ignore_empty=True, frozen=True)

    # Host names alone, with no scheme, port or wildcard; commas between them.
    allowed_hosts: str = Field(default="", pattern=r"^(?:[\w.-]+|\[[0-9a-fA-F:]+\]|[\s,])*$")
    session_hours: float = Field(default=12, gt=0, le=24 * 366)
    requests_per_minute: int = Field(default=20_000, gt=0)

    @property
    def host_names(self) -> list[str]:
        return self.allowed_hosts.replace(",", " ").lower().split()

    @property
    def session_length(self) -> timedelta:
        return timedelta(hours=self.session_hours)


def read_server_settings() -> ServerSettings:
    try:
        return ServerSettings()
    except ValidationError as error:
        name = str(error.errors()[0]["loc"][0])
        example = ServerSettings.model_fields[name].default or "reviews.example.com,192.168.1.20"
        raise UserError(
            f"GUANDIAN_{name.upper()} is not understood. Write it like this: {example}",
            f"无法识别 GUANDIAN_{name.upper()}。请仿照这样填写：{example}",
        ) from None
