"""Treebanks: reading them, varying their trees for training, and scoring a parser."""
