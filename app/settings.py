"""Settings, from TUNEBASE_* variables."""

import socket

from platformdirs import user_data_path
from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="TUNEBASE_", env_ignore_empty=True)

    database_url: SecretStr | None = None
    require_token: bool = False
    """Refuse requests without a token even while none exists. `serve` sets it off loopback."""
    machine: str = Field(default_factory=socket.gethostname)
    """The label on this worker's runs. Give identical machines the same one."""
    solver_memory_mb: float | None = Field(default=None, gt=0)

    @property
    def database(self) -> str:
        if self.database_url:
            return self.database_url.get_secret_value()
        return f"sqlite:///{user_data_path('tunebase') / 'tunebase.db'}"
