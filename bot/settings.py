"""What the host sets, in the environment or in `.env`."""

import os
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.rules.refusal import Refusal


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HEXMARSHAL_",
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        populate_by_name=True,
    )

    token: SecretStr = Field(default=SecretStr(""), validation_alias="DISCORD_TOKEN")
    db: Path = Field(default_factory=lambda: user_data_path("hexmarshal", appauthor=False) / "hexmarshal.db")
    shards: int | None = Field(default=None, ge=1)  # None asks Discord
    log: Literal["debug", "info", "warning", "error"] = "info"
    pictures: bool = True
    rate_limits: bool = True  # each member's, and the pacing of boards
    tick: float = Field(default=2, gt=0, le=60)  # seconds between looks at the deadlines

    @field_validator("token", mode="before")
    @classmethod
    def _as_pasted(cls, token: object) -> object:
        return token.strip(" \t\r\n\"'“”‘’").removeprefix("Bot ") if isinstance(token, str) else token

    @field_validator("log", mode="before")
    @classmethod
    def _any_case(cls, level: str) -> str:
        return level.strip().lower()

    @field_validator("db")
    @classmethod
    def _home(cls, path: Path) -> Path:
        return Path(os.path.expanduser(path))  # `Path.expanduser` raises for a user who has no home


def read_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise Refusal(f"HEXMARSHAL_{str(first['loc'][0]).upper()}: {first['msg']}. Mend it, or unset it.") from None
    except (OSError, UnicodeError):
        raise Refusal("The file .env cannot be read. Save it as UTF-8 text that this user may read.") from None
