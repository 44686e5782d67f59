"""Exports a network to ONNX. Runs as a process of its own, so that a session never holds torch.

Reads a JSON request from the first line of standard input, and stops if that input closes.
A mistake of the user's is printed to standard output.
"""

import io
import os
import sys
import threading
from pathlib import Path

import msgspec
import numpy as np
import onnx
import torch

from processors.errors import RincError, first_line
from processors.models import onnx_cache, torch_runtime
from processors.models.network import Blueprint


def export(blueprint: Blueprint, folder: Path) -> None:
    built = torch_runtime.build(blueprint)
    traced, checked = built.examples
    expected = torch_runtime.run(built.module, checked)
    graph = io.BytesIO()
    try:
        torch.onnx.export(
            built.module,
            tuple(map(torch.from_numpy, traced.values())),
            graph,  # type: ignore[arg-type]
            input_names=list(traced),
            output_names=list(expected),
            dynamic_axes=built.free_dimensions,
            opset_version=18,
            dynamo=False,
        )
    except Exception as error:  # any operator of any architecture can be the one that fails
        (folder / onnx_cache.FAILURE).write_text(first_line(error), "utf-8")
        return
    # Weights in a file of their own are mapped, where those in the graph would be copied twice.
    onnx.save(
        onnx.load_from_string(graph.getvalue()),
        folder / onnx_cache.GRAPH,
        save_as_external_data=True,
        location=onnx_cache.WEIGHTS,
    )
    (folder / onnx_cache.TOKENIZER).write_text(built.tokenizer.to_str(), "utf-8")
    (folder / onnx_cache.FACTS).write_bytes(msgspec.json.encode(built.facts))
    np.savez(folder / onnx_cache.PROBE_INPUTS, allow_pickle=False, **checked)
    np.savez(folder / onnx_cache.PROBE_OUTPUTS, allow_pickle=False, **expected)


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> int:
    blueprint, folder = msgspec.json.decode(
        sys.stdin.buffer.readline(), type=tuple[Blueprint, Path], dec_hook=lambda kind, x: kind(x)
    )
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        export(blueprint, folder)
    except RincError as error:
        sys.stdout.buffer.write(str(error).encode())
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
