"""Running a graph: on which device, and with how many threads."""

import os
import threading
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from readlevel.core.errors import MissingExtraError, ModelError, UsageError
from readlevel.models.windows import Window

CPU_GRAPH = "encoder.onnx"
GPU_GRAPH = "encoder-gpu.onnx"
WEIGHTS = "encoder.weights"
TOKENS = "input_ids"
OUTPUTS = "outputs"

_CPU = "CPUExecutionProvider"
_GPUS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "DmlExecutionProvider")


def require(purpose: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise MissingExtraError(purpose, "best")


def layer_output(number: int) -> str:
    """Layers count from 1, and 0 is the embeddings."""
    return f"layer_{number}"


class Session:
    """The graph in a folder, on a GPU if there is one."""

    def __init__(self, folder: Path, *, on_cpu: bool = False) -> None:
        # Its official builds report to Microsoft, unless this is set before they load.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = thread_count()
        options.log_severity_level = 3
        # Each length of window would get a memory plan of its own.
        options.enable_mem_pattern = False
        # Without VNNI, x86 sums 8-bit products in 16 bits, which overflow. This avoids that.
        options.add_session_config_entry("session.x64quantprecision", "1")
        gpus = [] if on_cpu else _gpus(onnxruntime.get_available_providers())
        try:
            self._session = onnxruntime.InferenceSession(
                folder / (GPU_GRAPH if gpus else CPU_GRAPH), options, [*gpus, _CPU]
            )
            # A GPU's provider may be installed without the GPU.
            if gpus and self._session.get_providers() == [_CPU]:
                self._session = onnxruntime.InferenceSession(folder / CPU_GRAPH, options, [_CPU])
        # ONNX Runtime's errors share no base of their own.
        except Exception as error:
            raise ModelError(
                f"ONNX Runtime {onnxruntime.__version__} cannot open the encoder in {folder}: "
                f"{str(error).strip()} Upgrade it{', or set READLEVEL_DEVICE=cpu' * bool(gpus)}."
            ) from error
        # One window at a time already uses every core, and more would only take memory.
        self._lock = threading.Lock()

    @property
    def width(self) -> int:
        """The last dimension of the first output."""
        return int(self._session.get_outputs()[0].shape[-1])

    def run(self, window: Window, outputs: Sequence[str] | None = None) -> list[np.ndarray]:
        """A window always runs alone and unpadded. On a CPU, a batch would gain next to nothing."""
        feed = {TOKENS: np.array([window], np.int64)}
        with self._lock:
            arrays: list[np.ndarray] = self._session.run(outputs, feed)
        return arrays


def thread_count() -> int:
    """What OMP_NUM_THREADS says, which ONNX Runtime ignores. 0 leaves it a thread a core."""
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    if asked.isdecimal():
        return int(asked)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 0
    return allowed if allowed < (os.cpu_count() or 0) else 0


def _gpus(providers: Sequence[str]) -> list[str | tuple[str, dict[str, str]]]:
    """READLEVEL_DEVICE means what it means to torch: cpu, cuda or cuda:1."""
    asked = os.environ.get("READLEVEL_DEVICE", "")
    device, _, number = asked.partition(":")
    if device in ("cpu", "mps"):
        return []
    if not asked:
        return [*[provider for provider in _GPUS if provider in providers][:1]]
    if device != "cuda" or not (number or "0").isdecimal():
        raise UsageError(f"READLEVEL_DEVICE is {asked!r}. Use cpu, cuda or cuda:N, or unset it.")
    return [(_GPUS[0], {"device_id": number or "0"})] if _GPUS[0] in providers else []
