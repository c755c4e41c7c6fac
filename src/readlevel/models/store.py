"""A saved model is a folder of data: a JSON manifest, safetensors weights and a card."""

import json
import os
import shutil
import uuid
from dataclasses import asdict
from functools import cache
from importlib import import_module
from pathlib import Path

import safetensors.numpy

from readlevel.core.errors import ModelError
from readlevel.models.contract import Model, ModelInfo
from readlevel.models.fast import FastModel
from readlevel.text.language import get_language

FORMAT = 1
MANIFEST = "model.json"
WEIGHTS = "weights.safetensors"
CARD = "README.md"
TOKENIZER = "tokenizer.json"
BUNDLED = Path(__file__).parent / "bundled"

_KINDS = (FastModel.kind, "encoder")


def bundled_names() -> list[str]:
    return sorted(path.parent.name for path in BUNDLED.glob(f"*/{MANIFEST}"))


def default_model(language: str) -> Model:
    return _load_bundled(f"{language}-fast")


def folder_of(name_or_folder: str | os.PathLike[str]) -> Path:
    """A string that names a bundled model means that model; write ./NAME for a folder."""
    if name_or_folder in bundled_names():
        return BUNDLED / name_or_folder
    folder = Path(name_or_folder)
    if not (folder / MANIFEST).is_file():
        problem = f"has no {MANIFEST}" if folder.is_dir() else "is neither a model nor a folder"
        raise ModelError(
            f"{os.fspath(name_or_folder)!r} {problem}. Use one of {', '.join(bundled_names())}, "
            "or a folder that `readlevel train` wrote."
        )
    return folder


def load(name_or_folder: str | os.PathLike[str]) -> Model:
    """A bundled model, such as "en-open", or one that `readlevel train` wrote to a folder."""
    folder = folder_of(name_or_folder)
    return _load_bundled(folder.name) if folder.parent == BUNDLED else _read(folder)


def check_destination(folder: Path) -> None:
    """Refuse a place where saving a model would destroy anything but an older model."""
    above = next((parent for parent in folder.resolve().parents if parent.exists()), folder)
    if not above.is_dir() or not os.access(above, os.W_OK | os.X_OK):
        raise ModelError(
            f"{folder} cannot be made, as {above} is no writable folder. Name another."
        )
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ModelError(f"{folder} is a file. Name a new folder for the model.")
    held = {path.name for path in folder.iterdir()} - {".DS_Store"}
    if held and (MANIFEST not in held or held - {MANIFEST, WEIGHTS, CARD, TOKENIZER}):
        raise ModelError(
            f"{folder} holds files that are not a model's. Name a new or empty folder."
        )


def save(model: Model, card: str, folder: Path) -> None:
    """Write the folder whole, or leave what was there."""
    check_destination(folder)
    settings, tensors = model.to_data()
    manifest = {"format": FORMAT, "kind": model.kind, **asdict(model.info), "settings": settings}
    folder = folder.resolve()
    draft = folder.with_name(f".{folder.name}.{uuid.uuid4().hex[:8]}")
    retired = draft.with_name(draft.name + ".old")
    try:
        draft.mkdir(parents=True)
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8")
        (draft / WEIGHTS).write_bytes(safetensors.numpy.save(tensors))
        (draft / CARD).write_text(card, "utf-8")
        if tokenizer := getattr(model, "tokenizer_json", None):
            (draft / TOKENIZER).write_text(tokenizer, "utf-8")
        if folder.exists():
            folder.rename(retired)
        draft.rename(folder)
    except OSError as error:
        raise ModelError(f"The model could not be saved to {folder}: {error.strerror}.") from error
    finally:
        if retired.exists() and not folder.exists():
            retired.rename(folder)
        shutil.rmtree(draft, ignore_errors=True)
        shutil.rmtree(retired, ignore_errors=True)


@cache
def _load_bundled(name: str) -> Model:
    return _read(BUNDLED / name)


def _read(folder: Path) -> Model:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] > FORMAT or manifest["kind"] not in _KINDS:
            raise ModelError(f"{folder} was saved by a newer readlevel. Upgrade to open it.")
        info = ModelInfo(
            **{name: manifest[name] for name in ModelInfo.__slots__ if name in manifest}
        )
        get_language(info.language)
        tensors = safetensors.numpy.load((folder / WEIGHTS).read_bytes())
        if manifest["kind"] == FastModel.kind:
            return FastModel.from_data(info, manifest["settings"], tensors)
        # By name, so that scoring with any other kind neither needs nor loads torch.
        encoder: Model = import_module("readlevel.models.encoder.model").EncoderModel.from_data(
            info, manifest["settings"], tensors, (folder / TOKENIZER).read_text("utf-8")
        )
        return encoder
    except (OSError, ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise ModelError(
            f"The model in {folder} is damaged: {cause}. Copy it again, or train it again."
        ) from error
