"""The training loop: epochs over stored states, with a checkpoint after each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from processors.arrays import Floats
from processors.files import atomically
from processors.models.batches import equal_lengths
from processors.models.biaffine import Biaffine
from processors.models.parser_folder import ParserConfig
from processors.models.training.features import mixed_precision
from processors.models.training.recipe import Recipe
from processors.progress import Progress
from processors.treebank.scores import Tally
from processors.treebank.tree import Tree, heads
from processors.trees import best_tree

_WARM_UP = 0.04
_TAG_WEIGHT = 0.5
_COPIES_PER_EPOCH = 0.5  # the share of each augmentation's sentences that an epoch sees


@dataclass(frozen=True)
class Example:
    tree: Tree
    states: Floats  # [n + 1, layers, width]


class Trainer:
    def __init__(self, config: ParserConfig, recipe: Recipe, device: torch.device) -> None:
        torch.manual_seed(recipe.seed)
        self.model = Biaffine(config.shape, len(config.labels), len(config.tags), recipe.dropout)
        self._config, self._recipe, self._device = config, recipe, device
        self._optimiser = torch.optim.AdamW(
            self.model.to(device).parameters(), betas=(0.9, 0.98), weight_decay=0.05, fused=True
        )

    def fit(
        self,
        originals: Sequence[Example],
        copies: Sequence[Example],
        checkpoint: Path,
        progress: Progress,
    ) -> Iterator[int]:
        """Yields each epoch's number when it is saved. Continues from `checkpoint`, if any."""
        first = self._restore(checkpoint) if checkpoint.exists() else self._standardise(originals)
        epochs = self._recipe.epochs
        for epoch in range(first, epochs):
            # Seeding each epoch makes a resumed run the same as an unbroken one.
            rng = Random(f"{self._recipe.seed} {epoch}")
            torch.manual_seed(rng.getrandbits(32))
            examples = [*originals, *rng.sample(copies, round(len(copies) * _COPIES_PER_EPOCH))]
            rng.shuffle(examples)
            batches = self._batches(examples)
            rng.shuffle(batches)
            self.model.train()
            for index, batch in enumerate(batches):
                done = epoch + (index + 0.5) / len(batches)
                progress("Training", done - first, epochs - first)
                self._update(batch, done / epochs)
            with atomically(checkpoint) as draft:
                state = {"model": self.model.state_dict(), "adam": self._optimiser.state_dict()}
                torch.save(state | {"epochs": epoch + 1}, draft)
            yield epoch + 1

    @torch.no_grad()
    def score(self, examples: Sequence[Example]) -> Tally:
        self.model.eval()
        tally = Tally()
        for batch in self._batches(examples):
            with mixed_precision(self._device):
                scores = self.model(self._states(batch))
                found = [best_tree(arcs) for arcs in scores.arcs.cpu().numpy()]
                logits = self._label_logits(scores.dependents, scores.heads, self._tensor(found))
            for example, tree, labels, tags in zip(
                batch, found, logits.argmax(-1), scores.tags.argmax(-1), strict=True
            ):
                names = [self._config.labels[i] for i in labels.tolist()]
                tally.add(example.tree, tree, names, [self._config.tags[i] for i in tags.tolist()])
        return tally

    @torch.no_grad()
    def arc_temperature(self, held_out: Sequence[Example]) -> float:
        """The divisor of arc scores that makes held-out heads likeliest. It changes no tree.

        A trained parser is too sure of itself, which would leave arc entropy at nearly 0.
        """
        self.model.eval()
        candidates = [tenths / 10 for tenths in range(10, 51)]
        losses = np.zeros(len(candidates))
        for batch in self._batches(held_out):
            arcs = self.model(self._states(batch)).arcs
            gold = self._tensor([heads(example.tree) for example in batch])
            losses += [float(_loss(arcs / temperature, gold)) for temperature in candidates]
        return candidates[int(losses.argmin())]

    def _update(self, batch: Sequence[Example], elapsed: float) -> None:
        trees = [example.tree for example in batch]
        gold = self._tensor([heads(tree) for tree in trees])
        labels = self._tensor([[self._config.labels.index(n.label) for n in t] for t in trees])
        tags = self._tensor([[self._config.tags.index(n.tag) for n in t] for t in trees])
        with mixed_precision(self._device):
            scores = self.model(self._states(batch))
            label_logits = self._label_logits(scores.dependents, scores.heads, gold)
        loss = _loss(scores.arcs, gold) + _loss(label_logits, labels)
        loss = loss + _TAG_WEIGHT * _loss(scores.tags, tags)
        # A token weighs the same in a small batch as in a full one.
        torch.autograd.backward(loss / self._recipe.batch_tokens)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        ramp = min(elapsed / _WARM_UP, (1 - elapsed) / (1 - _WARM_UP))
        self._optimiser.param_groups[0]["lr"] = self._recipe.learning_rate * ramp
        self._optimiser.step()
        self._optimiser.zero_grad()

    def _label_logits(self, dependents: Tensor, candidates: Tensor, chosen: Tensor) -> Tensor:
        picked = torch.take_along_dim(candidates, chosen[..., None], dim=1)
        return self.model.label_logits(dependents, picked[:, :, None])[:, :, 0]

    def _standardise(self, examples: Sequence[Example]) -> int:
        sample = examples[:: max(1, len(examples) // 1000)]
        states = np.concatenate([example.states[1:] for example in sample], dtype=np.float32)
        self.model.mean.copy_(torch.from_numpy(states.mean(axis=0)))
        self.model.deviation.copy_(torch.from_numpy(states.std(axis=0) + 1e-3))
        return 0

    def _restore(self, checkpoint: Path) -> int:
        state = torch.load(checkpoint, self._device, weights_only=True)
        self.model.load_state_dict(state["model"])
        self._optimiser.load_state_dict(state["adam"])
        return int(state["epochs"])

    def _batches(self, examples: Sequence[Example]) -> list[list[Example]]:
        batches = equal_lengths([len(e.tree) for e in examples], self._recipe.batch_tokens)
        return [[examples[index] for index in batch] for batch in batches]

    def _states(self, batch: Sequence[Example]) -> Tensor:
        return torch.from_numpy(np.stack([e.states for e in batch])).to(self._device).float()

    def _tensor(self, rows: list[list[int]]) -> Tensor:
        return torch.tensor(rows, device=self._device)


def _loss(logits: Tensor, gold: Tensor) -> Tensor:
    return cross_entropy(logits.float().flatten(0, 1), gold.flatten(), reduction="sum")
