"""Seeds the shared random generators of `random`, numpy and PyTorch, unless the author has."""

import os
import random
import sys
from collections.abc import Callable
from typing import Any

from site_builder.sources.digests import digest


class Generators:
    """Imports draw from one seed, and each task from its own.

    A generator that the project seeds as it is imported is left alone, so every task finds it as plain
    Python would.
    """

    def __init__(self, seed: int, is_authors_turn: Callable[[], bool]) -> None:
        self._seed, self._is_authors_turn = seed, is_authors_turn
        self._fresh: dict[str, str] = {}  # the state of each, just after we seeded it
        self._seed_random = random.seed
        self._random_is_seeded = False
        self._state_of_random = random.getstate()
        self.used_entropy = False  # forks would then all share numbers that are meant to differ

    def install(self) -> None:
        def seed(*args: Any, **kwargs: Any) -> None:
            self._random_is_seeded = True
            self._seed_random(*args, **kwargs)

        def seed_instance(generator: random.Random, a: Any = None, version: int = 2) -> None:
            self.used_entropy |= a is None and self._is_authors_turn()
            seed_any(generator, a, version)

        def urandom(size: int, /) -> bytes:
            self.used_entropy |= self._is_authors_turn()
            return system_bytes(size)

        seed_any, system_bytes = random.Random.seed, os.urandom
        vars(random).update(seed=seed, _urandom=urandom)
        setattr(random.Random, "seed", seed_instance)  # noqa: B010
        os.urandom = urandom
        self.seed_new()

    def seed_new(self) -> None:
        """Seeds the generators of libraries that have been imported since the last call."""
        for name in ("random", "numpy", "torch"):
            if name in sys.modules and name not in self._fresh and self._is_ready(name):
                self._fresh[name] = ""  # seeding may import more
                self._seed_one(name)
                self._fresh[name] = self._state(name)

    def undo_draws_of(self, load: Callable[[], Any]) -> Any:
        """Imports a library. What that draws from a generator which nobody has used yet leaves no mark."""
        untouched = [name for name, fresh in self._fresh.items() if fresh and self._state(name) == fresh]
        loaded = load()
        for name in untouched:
            if not self._is_seeded_by_author(name):
                self._seed_one(name)
        return loaded

    def after_imports(self) -> dict[str, str]:
        """Gives the states of the generators that the imports have seeded or drawn from."""
        self._state_of_random = random.getstate()
        return {name: state for name, fresh in self._fresh.items() if (state := self._state(name)) != fresh}

    def start_task(self, seed: int) -> None:
        ours = [name for name in self._fresh if not self._is_seeded_by_author(name)]
        if "random" not in ours:
            random.setstate(self._state_of_random)  # a fork seeds it anew
        self._seed = seed
        for name in ours:
            self._seed_one(name)

    def _is_ready(self, name: str) -> bool:
        return not getattr(getattr(sys.modules[name], "__spec__", None), "_initializing", False)

    def _seed_one(self, name: str) -> None:
        if name == "random":
            self._seed_random(self._seed)
        elif name == "torch":
            sys.modules[name].manual_seed(self._seed)
        else:  # as `seed` would, but that it keeps the seed sequence, whose loss shows that the author seeded
            numpy_random = sys.modules[name].random
            numpy_random.set_state(numpy_random.RandomState(self._seed).get_state())

    def _is_seeded_by_author(self, name: str) -> bool:
        if name == "random":
            return self._random_is_seeded
        if name == "torch":
            return bool(sys.modules[name].initial_seed() != self._seed)
        return sys.modules[name].random.get_bit_generator().seed_seq is None

    def _state(self, name: str) -> str:
        if name == "random":
            return digest(random.getstate())
        if name == "torch":
            return digest(sys.modules[name].get_rng_state().tolist())
        _, keys, *rest = sys.modules[name].random.get_state()
        return digest([keys.tolist(), rest])
