"""From the user's choices to loaded models."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from processors.attention import GPT2_HEADS
from processors.choices import Choices
from processors.engine import Models
from processors.errors import RincError
from processors.events import ModelInfo, Setup
from processors.models import calibrations, hub, onnx_runtime
from processors.models.encoder import Encoder
from processors.models.language_model import LanguageModel
from processors.models.network import Blueprint, Network
from processors.models.parser_folder import ParserFolder
from processors.progress import Progress, silent

OFF = "none"
_ENCODER_WITHOUT_PARSER = "roberta-base"


def load_models(choices: Choices, progress: Progress = silent) -> Models:
    # Everything is found before anything is prepared, so that a wrong name fails early.
    parser = None if choices.model == OFF else ParserFolder.open(choices.model)
    causal = None if choices.lm == OFF else hub.fetch(choices.lm, progress=progress)
    under = meaning = None
    if parser:
        under = hub.fetch(parser.config.encoder, parser.config.encoder_revision, progress)
    if choices.encoder is None:
        meaning = under or hub.fetch(_ENCODER_WITHOUT_PARSER, progress=progress)
    elif choices.encoder != OFF:
        meaning = hub.fetch(choices.encoder, progress=progress)
    if not (parser or meaning or causal):
        raise RincError("Every model is turned off. Keep one of --model, --encoder and --lm.")

    # The parser's network gives its encoder's states too.
    shared = meaning == under
    one_pass = shared and choices.leading_space
    parsing, encoding, predicting = _load_networks(
        [
            Blueprint(under, parser=parser) if under else None,
            Blueprint(meaning) if meaning and not shared else None,
            Blueprint(causal, causal=True) if causal else None,
        ],
        choices,
        progress,
    )
    encoding = parsing if shared else encoding
    encoders = []
    if parser and parsing:
        encoders.append(Encoder(parsing, parser.config, gives_states=one_pass))
    if encoding and not one_pass:
        encoders.append(Encoder(encoding, leading_space=choices.leading_space))
    lm = calibration = named_heads = None
    if predicting:
        lm = LanguageModel(predicting, choices.bos, choices.window, choices.stride)
        calibration = calibrations.find(lm.fingerprint, choices)
        named_heads = GPT2_HEADS if calibrations.is_gpt2(lm.fingerprint) else None
    setup = Setup(
        parser=ModelInfo(parser.name, parser.digest, parsing.runtime)
        if parser and parsing
        else None,
        parser_encoder=_info(under, parsing),
        encoder=_info(meaning, encoding),
        lm=_info(causal, predicting),
        distance=choices.distance,
        leading_space=choices.leading_space,
        bos=choices.bos,
        named_heads=named_heads,
        calibration=calibrations.describe(calibration) if calibration else None,
        context=choices.context,
        window=choices.window,
        stride=choices.stride,
    )
    return Models(setup, encoders, lm, calibration)


def load_causal_states(choices: Choices, progress: Progress = silent) -> Encoder:
    """The language model's hidden states, for tokens joined by spaces and no start token."""
    if choices.lm == OFF:
        raise RincError("The four-sentence analysis needs a causal model. Name one with --lm.")
    blueprint = Blueprint(hub.fetch(choices.lm, progress=progress), any_direction=True)
    # It reads whole sentences only, so an export would cost more than it saves.
    return Encoder(
        _on_torch(blueprint, choices.device, progress), leading_space=False, framed=False
    )


def _load_networks(
    blueprints: Sequence[Blueprint | None], choices: Choices, progress: Progress
) -> list[Network | None]:
    """On ONNX Runtime on a CPU if a model exports, and on torch otherwise."""
    fast = choices.runtime == "auto" and _on_cpu(choices.device)
    with ThreadPoolExecutor() as pool:
        exported = list(
            pool.map(lambda b: onnx_runtime.load(b, progress) if b and fast else None, blueprints)
        )
    return [
        network or (_on_torch(blueprint, choices.device, progress) if blueprint else None)
        for network, blueprint in zip(exported, blueprints, strict=True)
    ]


def _on_torch(blueprint: Blueprint, device: str, progress: Progress) -> Network:
    progress(f"Loading {blueprint.snapshot.name}")
    from processors.models import torch_runtime

    return torch_runtime.load(blueprint, torch_runtime.choose_device(device))


def _on_cpu(device: str) -> bool:
    if device == "cpu":
        return True
    from processors.models import torch_runtime

    return torch_runtime.choose_device(device).type == "cpu"


def _info(snapshot: hub.Snapshot | None, network: Network | None) -> ModelInfo | None:
    return (
        ModelInfo(snapshot.name, snapshot.revision, network.runtime)
        if snapshot and network
        else None
    )
