"""Components for a scene's meshes and lighting. Colours are sRGB, from 0 to 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from divesim.engine.math.arrays import Floats, Ints

Pixels = NDArray[np.uint8]  # (rows, columns, channels), top row first
Light = tuple[float, float, float]  # linear red, green and blue; 1 shows white paint as pale grey


@dataclass(frozen=True, eq=False)
class Mesh:
    """A triangle mesh, wound anticlockwise from outside. The renderer uploads it only once."""

    vertices: Floats  # (V, 3) m
    normals: Floats  # (V, 3)
    colours: Floats  # (V, 3)
    uv: Floats  # (V, 2) into the picture; without one, whole numbers are joints between tiles
    triangles: Ints  # (T, 3)
    picture: Pixels | None = None  # RGBA; it repeats along u, and is cut out where transparent
    casts_shadow: bool = False
    glow: float = 0.0  # above 0 it ignores light: 1 shows it as painted, and more is brighter
    reflected: bool = True  # in the water; False saves time for what never shows there


@dataclass(eq=False)
class Instances:
    """Copies of one plain mesh, each scaled along its own axes, turned and moved.

    The arrays are read each frame, and may be replaced by longer or shorter ones.
    """

    mesh: Mesh
    position: Floats  # (n, 3) m
    orientation: Floats  # (n, 4) w, x, y, z
    scale: ArrayLike = 1.0  # one number, (3,) or (n, 3)
    colours: ArrayLike = 1.0  # multiply the mesh's colours; same shapes as `scale`
    opacity: float = 1.0  # below 1 they cast no shadow and have no reflection


@dataclass(frozen=True, eq=False)
class Basin:
    """The tiled box that holds a fluid, on the same entity as its columns."""

    low: tuple[float, float, float]  # m, the floor's corner
    high: tuple[float, float, float]  # m, the opposite corner, at the rim
    floor: Pixels  # RGB, rows along +y and columns along +x; its edges carry on up the walls
    tile: float  # m
    absorption: Floats  # (3,) per metre, of red, green and blue


@dataclass(frozen=True, eq=False)
class Lighting:
    """One light that casts shadows, plus ambient light. The default is a fine day."""

    sun: ArrayLike = (0.60, -0.46, 0.66)  # towards the sun, or the main bank of lamps
    sky: ArrayLike = (0.25, 0.53, 0.85)  # the colour overhead; indoors, the ceiling's
    sunlight: Light = (2.00, 1.78, 1.42)
    skylight: Light = (0.36, 0.46, 0.64)  # on what faces up
    bounce: Light = (0.27, 0.30, 0.33)  # on what faces down
    horizon: Light = (0.80, 1.08, 1.55)  # and the haze; indoors, the walls
    afterglow: Light = (0.0, 0.0, 0.0)  # of a sun that has set
    afterglow_from: ArrayLike = (0.0, 1.0, 0.0)  # towards it
    clouds: float = 0.5  # 0 to 1; indoors, 0
    visibility: float = 900.0  # m at which haze hides half of a colour
    softness: float = 0.03  # m, the width of a shadow's edge
    pool_lamps: Light = (0.0, 0.0, 0.0)  # under the water, which then glows at night
    exposure: float = 1.0


@dataclass(frozen=True)
class KeepUploaded:
    """Components that a later world will show, so that the renderer need not upload them again."""

    ids: set[int]
