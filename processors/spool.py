"""A list of arrays that moves to disk when it grows.

The charts against the last step need every earlier step's states: over 1 GB for 200 tokens.
"""

import tempfile
import weakref

import numpy as np

from processors.arrays import Floats

_BYTES_IN_MEMORY = 48 * 2**20


class Spool:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._offsets = [0]
        self._shapes: list[tuple[int, ...]] = []

    def __len__(self) -> int:
        return len(self._shapes)

    def __getitem__(self, index: int) -> Floats:
        index = range(len(self))[index]
        array = np.empty(self._shapes[index], np.float32)
        self._file.seek(self._offsets[index])
        self._file.readinto(array.data)
        return array

    def append(self, array: Floats) -> None:
        self._file.seek(self._offsets[-1])
        self._file.write(np.ascontiguousarray(array, np.float32).data)
        self._offsets.append(self._file.tell())
        self._shapes.append(array.shape)

    def truncate(self, length: int) -> None:
        del self._offsets[length + 1 :], self._shapes[length:]
