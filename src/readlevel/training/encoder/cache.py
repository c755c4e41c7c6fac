"""The work of frozen layers, kept on disk. They see no labels, so every fold may share it."""

import hashlib
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from readlevel.core.errors import ModelError

_BUSY_SECONDS = 600


class Cache:
    """Tensors by key. It survives a kill, and several processes may use one file."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._guarded():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None)
            self._database.execute("PRAGMA journal_mode = WAL")
            self._database.execute("PRAGMA synchronous = NORMAL")
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS tensors (key BLOB PRIMARY KEY, data)"
            )

    def close(self) -> None:
        self._database.close()

    def __contains__(self, key: object) -> bool:
        with self._guarded():
            query = "SELECT 1 FROM tensors WHERE key = ?"
            return self._database.execute(query, (_digest(key),)).fetchone() is not None

    def get(self, key: object, compute: Callable[[], Tensor]) -> Tensor:
        """`key` is identified by its repr. The tensor is on the CPU."""
        digest = _digest(key)
        with self._guarded():
            query = "SELECT data FROM tensors WHERE key = ?"
            found = self._database.execute(query, (digest,)).fetchone()
        if found:
            return safetensors.torch.load(found[0])["tensor"]
        tensor = compute().cpu().contiguous()
        data = safetensors.torch.save({"tensor": tensor})
        with self._guarded():
            self._database.execute("INSERT OR IGNORE INTO tensors VALUES (?, ?)", (digest, data))
        return tensor

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise ModelError(
                f"The cache {self._path} cannot be used: {error}. "
                "Free some disk space or delete its folder, and run the command again."
            ) from error


def digest_of_weights(module: nn.Module) -> str:
    digest = hashlib.sha256()
    for tensor in module.state_dict().values():
        digest.update(tensor.cpu().contiguous().view(-1).view(torch.uint8).numpy().data)
    return digest.hexdigest()


def _digest(key: object) -> bytes:
    return hashlib.sha256(repr(key).encode()).digest()
