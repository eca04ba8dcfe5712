"""What to train, and for how long. The defaults are Gueta et al.'s, section 2."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from ...base.choices import check_choice
from ...base.errors import LayerwiseError

VOCABULARY_SIZE = 128_000
_HEAD_WIDTH = 64


class Phase(NamedTuple):
    steps: int
    learning_rate: float


@dataclass(frozen=True)
class Recipe:
    layers: int
    width: int
    batch_size: int  # sequences a step, over all processes
    phases: tuple[Phase, ...]
    vocab_size: int = VOCABULARY_SIZE
    max_length: int = 512

    @property
    def steps(self) -> int:
        return sum(phase.steps for phase in self.phases)

    @property
    def heads(self) -> int:
        return self.width // _HEAD_WIDTH

    def phase_at(self, step: int) -> tuple[Phase, int]:
        """The phase that a step is in, and how many of that phase's steps came before it."""
        for phase in self.phases:
            if step < phase.steps:
                break
            step -= phase.steps
        return phase, step


SIZES = {
    "small": Recipe(6, 512, 12_288, (Phase(13_200, 6e-3),)),
    "base": Recipe(12, 768, 8_192, (Phase(31_400, 6e-3), Phase(37_800, 1e-4))),
}
_LEAST = {"vocab_size": 100, "max_length": 16, "width": _HEAD_WIDTH, "learning_rate": 1e-9}


def recipe(
    size: str = "base",
    steps: int | None = None,
    learning_rate: float | None = None,
    **changes: int | None,
) -> Recipe:
    """One of the paper's two sizes, with any changes. `steps` or a rate makes it one phase."""
    check_choice("Size", size, SIZES)
    given = {name: value for name, value in changes.items() if value is not None}
    for name, value in {**given, "steps": steps, "learning_rate": learning_rate}.items():
        if value is not None and not value >= (least := _LEAST.get(name, 1)):
            raise LayerwiseError(
                f"--{name.replace('_', '-')} {value} is too small. Use {least} or more."
            )
    chosen = replace(SIZES[size], **given)  # type: ignore[arg-type]
    if chosen.width % _HEAD_WIDTH:
        raise LayerwiseError(
            f"--width {chosen.width} does not divide into heads. Use a multiple of {_HEAD_WIDTH}."
        )
    if steps or learning_rate:
        phase = Phase(steps or chosen.steps, learning_rate or chosen.phases[0].learning_rate)
        return replace(chosen, phases=(phase,))
    return chosen
