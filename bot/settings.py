"""What the host sets, in the environment or in `.env`."""

import os
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.rules.refusal import Refusal


class Settings(BaseSettings):
    """The host's settings. The token is read from `DISCORD_TOKEN`, and any other field from `HEXMARSHAL_<FIELD>`."""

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
    shards: int | None = Field(default=None, ge=1)  # None lets Discord choose
    log: Literal["debug", "info", "warning", "error"] = "info"
    pictures: bool = True  # whether maps are drawn
    rate_limits: bool = True  # whether each member's commands are limited, and boards are paced
    double_tap_guard: bool | None = None  # whether a double tap counts once; None follows `rate_limits`
    tick: float = Field(default=2, gt=0, le=60)  # seconds between checks of the deadlines

    @field_validator("token", mode="before")
    @classmethod
    def _clean_token(cls, token: object) -> object:
        """Remove the spaces, quotes and "Bot " prefix that are often pasted along with a token."""
        if not isinstance(token, str):
            return token
        return token.strip(" \t\r\n\"'“”‘’").removeprefix("Bot ")

    @field_validator("log", mode="before")
    @classmethod
    def _normalize_log_level(cls, level: str) -> str:
        return level.strip().lower()

    @field_validator("db")
    @classmethod
    def _expand_home(cls, path: Path) -> Path:
        return Path(os.path.expanduser(path))  # `Path.expanduser` raises for a user who has no home.


def read_settings() -> Settings:
    """Read the settings, raising a `Refusal` that names the first one that is wrong."""
    try:
        return Settings()
    except ValidationError as error:
        problem = error.errors()[0]
        field_name = str(problem["loc"][0])
        raise Refusal(f"HEXMARSHAL_{field_name.upper()}: {problem['msg']}. Mend it, or unset it.") from None
    except (OSError, UnicodeError):
        raise Refusal("The file .env cannot be read. Save it as UTF-8 text that this user may read.") from None
