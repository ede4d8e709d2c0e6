"""What a motion remembers of how it was made: the files that were read, and dives that failed."""

from pathlib import Path

from divesim.engine.motion import Motion
from divesim.engine.runtime.files import writable

FAILED = "failed"  # the kind of event whose name says which dive failed, and why


def protect_inputs(output: Path, *motions: Motion | None) -> None:
    """Refuse an output that would replace a file from which one of the motions was made."""
    writable(output, (path for each in motions if each for path in each.inputs))


def failures_of(motion: Motion) -> list[str]:
    """Give a sentence for each dive in the motion that failed."""
    named = len(motion.performers) > 1
    failures = [
        f"{event.performer}: {event.name}" if named else event.name
        for event in motion.events
        if event.kind == FAILED
    ]
    if not failures and motion.report.get("failed"):  # a recording may have only its report
        return [f"{motion.report['number']} failed. {motion.report['failed']}"]
    return failures
