"""The lenses in cache/, and what was measured of them. Needs no torch."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from ...base import paths

FOLDER = paths.SHIPPED / "lenses"
WEIGHTS = "safetensors.gz"


@dataclass(frozen=True)
class LensRecord:
    model: str
    revision: str
    languages: list[str]
    positions: int
    checksums: dict[str, str]
    seed: int
    versions: dict[str, str]
    divergence: dict[str, list[float]]  # on held-out text, by readout and layer


def file(model: str, suffix: str) -> Path:
    return FOLDER / f"{model.replace('/', '--')}.{suffix}"


def records() -> dict[str, LensRecord]:
    found = (msgspec.json.decode(f.read_bytes(), type=LensRecord) for f in FOLDER.glob("*.json"))
    return {record.model: record for record in sorted(found, key=lambda record: record.model)}
