"""Where exported networks are kept, and the files of one."""

import hashlib
import platform
from importlib.metadata import version
from pathlib import Path

from processors.downloads import cache_folder
from processors.models.network import Blueprint

GRAPH = "graph.onnx"
WEIGHTS = "weights.bin"
TOKENIZER = "tokenizer.json"
FACTS = "facts.json"
PROBE_INPUTS = "probe-inputs.npz"
PROBE_OUTPUTS = "probe-outputs.npz"  # torch's
FAILURE = "not-exported.txt"  # in place of the others, with the reason

# The sources that define what an export computes.
_DEFINITION = (
    *("biaffine", "causal_module", "encoder_module", "identity", "onnx_export", "pieces"),
    *("pretrained", "speech_module", "torch_runtime"),
)


def folder(blueprint: Blueprint) -> Path:
    """Keyed on the weights, the libraries and our own definition, so it is never stale."""
    snapshot, parser = blueprint.snapshot, blueprint.parser
    versions = [platform.machine(), *map(version, ("torch", "transformers", "onnxruntime"))]
    parts = snapshot.name, snapshot.revision, blueprint.kind, parser and parser.digest, versions
    key = hashlib.sha256(repr(parts).encode())
    for name in _DEFINITION:
        key.update(Path(__file__).with_name(f"{name}.py").read_bytes())
    return cache_folder() / "onnx" / f"{Path(snapshot.name).name}-{key.hexdigest()[:16]}"
