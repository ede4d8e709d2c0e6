"""A diving simulator: type a dive number, and physics performs it."""

from pathlib import Path

# The wheel has `engine`, `game`, `shaders` and `content` inside this package. A clone has them
# beside it, and its links to them are only for editors and mypy: Git on Windows may not make links.
if not Path(__path__[0], "content").is_dir():
    __path__.insert(0, str(Path(__path__[0]).parent))
