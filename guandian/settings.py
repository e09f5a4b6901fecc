"""Where state is kept, from the environment."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from engine.errors import UserError


class FromEnvironment(BaseSettings):
    """Each field is read from GUANDIAN_<NAME>, unless it names a variable of its own."""

    model_config = SettingsConfigDict(
        env_prefix="GUANDIAN_", env_ignore_empty=True, validate_by_name=True, frozen=True
    )

    def __init__(self, **given: Any) -> None:
        try:
            super().__init__(**given)
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            field = type(self).model_fields[name]
            example = field.examples[0] if field.examples else field.default
            raise UserError(
                f"GUANDIAN_{name.upper()} is not understood. Write it like this: {example}",
                f"无法识别 GUANDIAN_{name.upper()}。请仿照这样填写：{example}",
            ) from None


class Settings(FromEnvironment):
    home: Path = Field(default_factory=lambda: user_data_path("guandian", appauthor=False))
    database_url: str | None = Field(default=None, validation_alias="DATABASE_URL", repr=False)
    dyno: str | None = Field(default=None, validation_alias="DYNO")  # Heroku sets it
    job_timeout: float = Field(default=15.0, gt=0)  # seconds with no heartbeat before a step is run again

    @field_validator("home")
    @classmethod
    def _absolute(cls, home: Path) -> Path:
        return home.expanduser().absolute()

    @property
    def default_store(self) -> Path:
        return self.home / "guandian.db"

    @property
    def store_exists(self) -> bool:
        return self.database_url is not None or self.default_store.exists()

    def environment(self) -> dict[str, str]:
        """The variables that give a child process these settings."""
        return {
            "GUANDIAN_HOME": str(self.home),
            "DATABASE_URL": self.database_url or "",
            "GUANDIAN_JOB_TIMEOUT": str(self.job_timeout),
        }
