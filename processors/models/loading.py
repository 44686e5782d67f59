"""From the user's choices to loaded models."""

from pathlib import Path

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
    under = parser and hub.fetch(parser.config.encoder, parser.config.encoder_revision, progress)
    meaning = None
    if choices.encoder is None:
        meaning = under or hub.fetch(_ENCODER_WITHOUT_PARSER, progress=progress)
    elif choices.encoder != OFF:
        meaning = hub.fetch(choices.encoder, progress=progress)
    if not (parser or meaning or causal):
        raise RincError("Every model is turned off. Keep one of --model, --encoder and --lm.")

    encoders, parser_info, under_info, meaning_info = [], None, None, None
    network = None
    if parser and under:
        network = load_network(Blueprint(under, parser=parser), choices, progress)
        one_pass = meaning == under and choices.leading_space
        encoders.append(Encoder(network, parser.config, gives_states=one_pass))
        parser_info = ModelInfo(parser.name, parser.digest, network.runtime)
        under_info = _info(under, network)
        meaning_info = under_info if one_pass else None
    if meaning and not meaning_info:
        if not network or meaning != under:
            network = load_network(Blueprint(meaning), choices, progress)
        encoders.append(Encoder(network, leading_space=choices.leading_space))
        meaning_info = _info(meaning, network)

    lm = lm_info = calibration = named_heads = None
    if causal:
        network = load_network(Blueprint(causal, causal=True), choices, progress)
        lm, lm_info = LanguageModel(network, choices.bos), _info(causal, network)
        calibration = calibrations.find(network.facts.fingerprint, choices.bos, choices.calibration)
        named_heads = GPT2_HEADS if calibrations.is_gpt2(network.facts.fingerprint) else None
    setup = Setup(
        parser=parser_info,
        parser_encoder=under_info,
        encoder=meaning_info,
        lm=lm_info,
        distance=choices.distance,
        leading_space=choices.leading_space,
        bos=choices.bos,
        named_heads=named_heads,
        calibration=calibrations.describe(calibration) if calibration else None,
    )
    return Models(setup, encoders, lm, calibration)


def load_network(blueprint: Blueprint, choices: Choices, progress: Progress) -> Network:
    """ONNX Runtime on a CPU if the model exports, and torch otherwise."""
    progress(f"Loading {Path(blueprint.snapshot.name).name}")
    fast = choices.runtime == "auto" and _on_cpu(choices.device)
    if fast and (network := onnx_runtime.load(blueprint, progress)):
        return network
    from processors.models import torch_runtime

    return torch_runtime.load(blueprint, torch_runtime.choose_device(choices.device))


def _on_cpu(device: str) -> bool:
    if device == "cpu":
        return True
    from processors.models import torch_runtime

    return torch_runtime.choose_device(device).type == "cpu"


def _info(snapshot: hub.Snapshot, network: Network) -> ModelInfo:
    return ModelInfo(snapshot.name, snapshot.revision, network.runtime)
