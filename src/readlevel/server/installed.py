"""The models that requests may name: the bundled ones, and the folders given at the start."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from readlevel.core.errors import UsageError
from readlevel.models.contract import Model
from readlevel.models.onnx.encoders import encoders_of
from readlevel.models.store import BUNDLED, bundled_names, folder_of, load

_load_once = cache(load)


class InstalledModels:
    """Holds only names and folders, so that it can be sent to a worker process."""

    def __init__(self, folders: Iterable[str | Path] = ()) -> None:
        self._folders = {name: BUNDLED / name for name in bundled_names()}
        for given in folders:
            folder = folder_of(given).resolve()
            name = _load_once(folder).info.name
            if self._folders.setdefault(name, folder).resolve() != folder:
                raise UsageError(
                    f"The models in {given} and {self._folders[name]} are both called {name!r}. "
                    'Serve one of them, or change "name" in the model.json of the first.'
                )

    def all(self) -> list[Model]:
        """Without those that are yet to be fetched. A request for one is told how to."""
        models = map(_load_once, self._folders.values())
        return [each for each in models if all(e.folder.exists() for e in encoders_of(each))]

    def get(self, name: str) -> Model:
        if name not in self._folders:
            raise UsageError(
                f"No installed model is called {name!r}. Use one of {', '.join(self._folders)}. "
                "To install another, start the server with --model FOLDER."
            )
        return _load_once(self._folders[name])
