"""The fonts and the logo that a show file names."""

from PIL import Image, ImageOps

from divesim.engine.media import text
from divesim.engine.media.fonts import dejavu, roboto
from divesim.engine.runtime.errors import BadInput
from divesim.game.content.reader import Source
from divesim.game.dives.library import Library
from divesim.game.show.spec import Show

LOGO_SIZE = (1024, 512)  # pixels, at most


def fonts_of(show: Show, library: Library, source: Source) -> tuple[list[str], list[str]]:
    """Return the plain and the bold font files that a show needs.

    The show's own come first, then the window's Roboto, DejaVu Sans and the system's.
    """
    own = [file for name in show.fonts if (file := library.beside(Show, source.path, name))]
    plain = [*own, roboto("Regular"), dejavu("Regular")]
    bold = [*own, roboto("Bold"), dejavu("Bold")]
    words = [show.title, show.subtitle, *(competitor.name for competitor in show.competitors)]
    for round_ in show.rounds:
        captions = (caption.text for slot in round_.slots for caption in slot.captions)
        words += [round_.name, round_.note, *captions]
    try:
        files, lacking = text.fonts_for("".join(words), bold)
    except BadInput as fault:
        raise source.fault(("fonts",), str(fault)) from None
    if lacking:
        line = source.text.count("\n", 0, max(source.text.find(lacking[0]), 0)) + 1
        raise BadInput(
            f"{source.path}:{line}: no font on this computer has {lacking[:20]!r}; install one "
            "(on Debian or Ubuntu, fonts-noto-cjk or fonts-noto-core), or name its file in `fonts`"
        )
    return [*map(str, plain), *files[len(own) :]], files


def logo_of(show: Show, library: Library, source: Source) -> Image.Image | None:
    if not (show.logo and (path := library.beside(Show, source.path, show.logo))):
        return None
    try:
        with Image.open(path, formats=("PNG", "JPEG")) as opened:  # an EPS would run Ghostscript
            logo = ImageOps.exif_transpose(opened).convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise source.fault(("logo",), f"{show.logo} is not a PNG or JPEG picture") from None
    logo.thumbnail(LOGO_SIZE)
    return logo
