"""What a motion remembers of how it was made: the files that were read, and dives that failed."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path

from divesim.engine.motion import Motion
from divesim.engine.runtime.files import writable

FAILED = "failed"  # the kind of event whose name says which dive failed, and why


@dataclass(frozen=True)
class _Read(Motion):
    inputs: frozenset[Path] = frozenset()  # not part of a recording


def read_from(motion: Motion, inputs: Iterable[Path]) -> Motion:
    """The same motion, which `protect_inputs` will keep from being written over these files."""
    parts = {each.name: getattr(motion, each.name) for each in fields(Motion)}
    return _Read(**parts, inputs=frozenset(inputs))


def protect_inputs(output: Path, *motions: Motion | None) -> None:
    """Refuse an output that would replace a file from which one of the motions was made."""
    writable(output, (path for each in motions if isinstance(each, _Read) for path in each.inputs))


def failures_of(motion: Motion) -> list[str]:
    """A sentence for each dive in the motion that failed."""
    named = len(motion.performers) > 1
    failures = [
        f"{event.performer}: {event.name}" if named else event.name
        for event in motion.events
        if event.kind == FAILED
    ]
    if not failures and motion.report.get("failed"):  # a recording may have only its report
        return [f"{motion.report['number']} failed. {motion.report['failed']}"]
    return failures
