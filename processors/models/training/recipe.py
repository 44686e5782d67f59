"""Every choice that changes what training gives."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    encoder: str = "roberta-base"
    augment: tuple[str, ...] = ("speech",)
    epochs: int = 16
    learning_rate: float = 2e-3
    batch_tokens: int = 1000
    dropout: float = 0.3
    seed: int = 0
