"""Every setting, read from the environment as INTAN_<NAME>. docs/operating.md explains each."""

import re
from functools import cache
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from intan.tables.limits import Limits

LOOPBACK = ("localhost", "127.0.0.1", "::1")
SCHEMES: dict[str | None, tuple[str, ...]] = {
    "database_url": ("postgresql", "postgres", "sqlite"),
    "broker_url": ("redis", "rediss"),
    "public_url": ("https", "http"),
}

SandboxKind = Literal["bubblewrap", "landlock"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="INTAN_", env_ignore_empty=True)

    home: Path = Field(default_factory=lambda: user_data_path("intan"))
    database_url: SecretStr | None = None
    broker_url: SecretStr | None = None
    public_url: str | None = None
    allowed_hosts: Annotated[list[str], NoDecode] = []
    demo: bool = True
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"] = "INFO"
    metrics_token: SecretStr | None = None

    max_upload_bytes: PositiveInt = Limits.max_upload_bytes
    max_rows: PositiveInt = Limits.max_rows
    max_columns: PositiveInt = Limits.max_columns
    max_cells: PositiveInt = Limits.max_cells
    max_runs: PositiveInt = 500
    cache_bytes: PositiveInt = 10 * 2**30

    slots: PositiveInt | None = None
    job_seconds: PositiveFloat = 3600
    job_memory_bytes: PositiveInt | None = None
    job_threads: PositiveInt = 1
    job_attempts: PositiveInt = 3
    lease_seconds: PositiveFloat = 30

    sandbox: SandboxKind | Literal["auto", "off"] = "auto"
    sandbox_seconds: PositiveFloat = 300
    sandbox_memory_bytes: PositiveInt = 2 * 2**30
    sandbox_processes: PositiveInt = 64
    sandbox_disk_bytes: PositiveInt = 512 * 2**20
    sandbox_output_bytes: PositiveInt = 2**20
    sandbox_paths: list[Path] = []

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _split_at_commas(cls, value: str | list[str]) -> list[str]:
        return value.lower().replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("database_url", "broker_url", "public_url")
    @classmethod
    def _check_scheme(cls, url: SecretStr | str | None, info: ValidationInfo) -> SecretStr | str | None:
        schemes = SCHEMES[info.field_name]
        text = url.get_secret_value() if isinstance(url, SecretStr) else url
        if text and not re.match(rf"({'|'.join(schemes)})(\+\w+)?://", text):
            raise ValueError(f"it must begin with {schemes[0]}://")
        return url

    @property
    def limits(self) -> Limits:
        return Limits(self.max_upload_bytes, self.max_rows, self.max_columns, self.max_cells)

    def allows_host(self, name: str | None) -> bool:
        public = [urlsplit(self.public_url).hostname] if self.public_url else []
        return "*" in self.allowed_hosts or name in (*LOOPBACK, *public, *self.allowed_hosts)

    def address(self, path: str, default: str = "http://127.0.0.1:8000") -> str:
        """A link that people can open."""
        return (self.public_url or default).rstrip("/") + path

    def folder(self, name: str) -> Path:
        """A folder under the home that only this system user can enter."""
        folder = self.home.expanduser().absolute() / name
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder


@cache
def settings() -> Settings:
    return Settings()
