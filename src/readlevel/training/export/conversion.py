"""One encoder model as a graph, written in 8 bits or in fp32."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from readlevel.core.errors import ModelError
from readlevel.models.encoder.model import EncoderModel
from readlevel.models.onnx.encoders import checksums
from readlevel.models.onnx.exported import ExportedModel
from readlevel.models.onnx.graph import Graph, write
from readlevel.models.onnx.quantise import write_quantised
from readlevel.models.onnx.runtime import CPU_GRAPH, GPU_GRAPH, WEIGHTS, Session
from readlevel.models.store import TOKENIZER
from readlevel.models.windows import plain
from readlevel.training.export.agreement import tuning_texts
from readlevel.training.export.fused import can_fuse, fused_graph
from readlevel.training.export.merging import weighted_sum
from readlevel.training.export.traced import traced_graph


@dataclass
class Conversion:
    """`model` was loaded in fp32, on the CPU."""

    model: EncoderModel
    name: str

    @cached_property
    def graph(self) -> Graph:
        networks, temperatures = self.model.networks, self.model.temperatures
        graphs = map(fused_graph if can_fuse(networks[0]) else traced_graph, networks)
        weights = (1 / (temperature * len(networks)) for temperature in temperatures)
        return weighted_sum(zip(graphs, weights, strict=True))

    def write(self, folder: Path, *, quantise: bool) -> ExportedModel:
        model, splitter = self.model, self.model.splitter
        (folder / TOKENIZER).write_text(splitter.tokenizer_json, "utf-8")
        if quantise:
            texts = tuning_texts(model.info.language)
            windows = [each for text in texts for each in splitter.split(plain(text))]
            write_quantised(self.graph, windows, folder)
        else:
            write({CPU_GRAPH: self.graph, GPU_GRAPH: self.graph}, folder / WEIGHTS)
        return ExportedModel(
            model.info, model.calibration, folder, checksums(folder), splitter, Session(folder)
        )

    @contextmanager
    def explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except (OSError, MemoryError):
            raise
        # Torch's exporter, Transformers and ONNX Runtime share no narrower class.
        except Exception as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
            raise self.failure(cause) from error

    def failure(self, cause: str) -> ModelError:
        return ModelError(
            f"{self.name}, a {self.model.networks[0].config.model_type} encoder, cannot be "
            f"exported: {cause}. Use it as it is, or train on a BERT, RoBERTa or XLM-R encoder."
        )
