"""From treebank files to a parser folder."""

import hashlib
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path

import torch
from safetensors.torch import save

from processors.errors import RincError
from processors.files import atomically
from processors.models import hub, identity
from processors.models import parser_folder as folder
from processors.models.training.features import Features
from processors.models.training.fit import Example, Trainer
from processors.models.training.recipe import Recipe
from processors.progress import Progress
from processors.treebank.augment import augment
from processors.treebank.reader import read_treebank
from processors.treebank.tree import Tree, forms


def train(
    treebank: Path,
    dev: Path | None,
    output: Path,
    work: Path,
    recipe: Recipe,
    device: torch.device,
    progress: Progress,
    say: Callable[[str], None],
) -> folder.ParserConfig:
    """Trains a parser into `output`. With the same `work` folder, it goes on where it stopped."""
    progress("Reading the treebank")
    trees, dev_trees = read_treebank(treebank), read_treebank(dev) if dev else []
    snapshot = hub.fetch(recipe.encoder, progress=progress)
    for path in (output, work):
        path.mkdir(parents=True, exist_ok=True)
    features = Features(snapshot, work, device)

    def encode(name: str, trees: list[Tree]) -> list[Example]:
        fitting = [tree for tree in trees if features.fits(forms(tree))]
        if left_out := len(trees) - len(fitting):
            say(f"{name}: left out {left_out} sentences that exceed the encoder's window.")
        states = features.of([forms(tree) for tree in fitting], f"Encoding {name}", progress)
        return list(map(Example, fitting, states))

    originals = encode(treebank.name, trees)
    if not originals:
        raise RincError(f"{treebank} has no sentence that fits the encoder's window.")
    copies = [e for name in recipe.augment for e in encode(name, augment(trees, name, recipe.seed))]
    held_out = encode(dev.name, dev_trees) if dev else []

    nodes = [node for example in (*originals, *copies) for node in example.tree]
    config = folder.ParserConfig(
        format=folder.FORMAT,
        encoder=snapshot.name,
        encoder_revision=snapshot.revision,
        encoder_fingerprint=identity.of_states(features.states([identity.PROBE])[0]),
        shape=folder.Shape(features.layers, features.width),
        labels=tuple(sorted({node.label for node in nodes})),
        tags=tuple(sorted({node.tag for node in nodes})),
        training=asdict(recipe)
        | {"treebank": treebank.name, "sha256": hashlib.sha256(treebank.read_bytes()).hexdigest()},
    )
    trainer = Trainer(config, recipe, device)
    run = hashlib.sha256(repr((snapshot.revision, config.training)).encode()).hexdigest()
    for epoch in trainer.fit(originals, copies, work / f"{run[:16]}.checkpoint", progress):
        on_dev = f": dev {trainer.score(held_out)}" if held_out else ""
        say(f"Epoch {epoch} of {recipe.epochs}{on_dev}")

    scores = {"plain": trainer.score(held_out)} if held_out else {}
    for name in recipe.augment:
        if varied := encode(f"dev, {name}", augment(dev_trees, name)):
            scores[name] = trainer.score(varied)
            say(f"Dev, {name}: {scores[name]}")
    on_record = {name: tally.percentages() for name, tally in scores.items()}
    config = replace(config, training=config.training | {"dev": on_record})
    if held_out:
        config = replace(config, arc_temperature=trainer.arc_temperature(held_out))
    _save(trainer, config, output)
    return config


def _save(trainer: Trainer, config: folder.ParserConfig, output: Path) -> None:
    """Weights in half precision, which halves the file. The configuration goes last."""
    halved = dict(trainer.model.named_parameters())
    tensors = {
        name: (tensor.half() if name in halved else tensor).cpu().contiguous()
        for name, tensor in trainer.model.state_dict().items()
    }
    for name, content in (
        (folder.WEIGHTS_FILE, save(tensors)),
        (folder.CONFIG_FILE, config.to_json()),
    ):
        with atomically(output / name) as draft:
            draft.write_bytes(content)
