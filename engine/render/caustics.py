"""The light on a basin's floor: rays from the sun, bent by the surface and counted where they land.

The map is indexed by where a ray would have entered flat water, so it serves the walls too.
"""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw

from divesim.engine.math.arrays import Floats
from divesim.engine.runtime.kernels import kernel
from divesim.engine.scene import Mesh
from divesim.engine.water.fluid import FluidColumns, Singles

REFRACTIVE_INDEX = 1.333
RAYS = 1.5  # rays along the side of a texel
UNDER_FOAM = 0.25  # the share of light that full foam lets through


def refracted(sun: Floats) -> Floats:
    """Return the direction of the sun as seen from under flat water."""
    level = sun[:2] / REFRACTIVE_INDEX
    return np.append(level, np.sqrt(1 - level @ level))


def open_to_sun(fluid: FluidColumns, sun: Floats, casters: Iterable[Mesh]) -> Singles:
    """Return 1 for each column in the sun, and 0 for each in the shadow of a mesh."""
    image = Image.new("L", fluid.height.shape[::-1], 1)
    draw = ImageDraw.Draw(image)
    for mesh in casters:
        facing = mesh.triangles[mesh.normals[mesh.triangles[:, 0]] @ sun > 0]
        corners = _entries(fluid, sun, mesh.vertices)[facing][..., ::-1]
        (ax, ay), (bx, by) = np.moveaxis(corners[:, 1:] - corners[:, :1], 0, -1)
        for triangle in corners[np.abs(ax * by - ay * bx) > 2].reshape(-1, 6).tolist():
            draw.polygon(triangle, 0)
    return np.asarray(image, np.float32)


def shade(light: Singles, fluid: FluidColumns, sun: Floats, points: Floats) -> None:
    """Darken the columns that these points shade."""
    i, j = _entries(fluid, sun, points).astype(int).T
    inside = (i >= 0) & (j >= 0) & (i < light.shape[0]) & (j < light.shape[1])
    light[i[inside], j[inside]] = 0


def _entries(fluid: FluidColumns, sun: Floats, points: Floats) -> Floats:
    """Return where the sun's rays through these points meet the surface, in column units."""
    wet, z = refracted(sun), points[:, 2:]
    run = np.maximum(z, 0) * sun[:2] / max(sun[2], 0.05) + np.minimum(z, 0) * wet[:2] / wet[2]
    return (points[:, :2] - run - fluid.origin) / fluid.spacing


def caustics(surface: Singles, light: Singles, fluid: FluidColumns, size: int) -> Singles:
    """Return the light on the floor in about size × size texels. Flat sunlit water gives 1.

    `surface` holds each column's two slopes and its foam, and `light` how much sun it has.
    """
    columns = np.array(light.shape)
    texels = np.rint(columns * size / np.sqrt(columns.prod())).astype(int)
    # A slope turns a ray by (1 - 1/n) of its angle.
    throw = (1 - 1 / REFRACTIVE_INDEX) * fluid.depth * texels[0] / (columns[0] * fluid.spacing)
    floor = np.zeros(texels, np.float32)
    _trace(floor, surface, light, np.float32(throw))
    return floor


@kernel(fastmath=True)
def _trace(floor: Singles, surface: Singles, light: Singles, throw: np.float32) -> None:
    (nx, ny), (mx, my) = light.shape, floor.shape
    rows, rays = int(mx * RAYS), int(my * RAYS)
    one, share = np.float32(1), np.float32(mx * my / (rows * rays))
    places = (np.arange(rays) + 0.5) / rays
    columns = np.minimum(np.maximum(places * ny - 0.5, 0), ny - 1.001)
    before = columns.astype(np.uint32)
    parts, starts = (columns - before).astype(np.float32), (places * my - 0.5).astype(np.float32)
    line = np.empty((ny, 3), np.float32)  # the surface along one row of rays
    for row in range(rows):
        at = min(max((row + 0.5) / rows * nx - 0.5, 0), nx - 1.001)
        i, start = int(at), np.float32((row + 0.5) / rows * mx - 0.5)
        b = np.float32(at - i)
        a = one - b
        for j in range(ny):
            line[j, 0] = start + throw * (a * surface[i, j, 0] + b * surface[i + 1, j, 0])
            line[j, 1] = throw * (a * surface[i, j, 1] + b * surface[i + 1, j, 1])
            clear = one - np.float32(1 - UNDER_FOAM) * surface[i, j, 2]
            line[j, 2] = share * clear * (a * light[i, j] + b * light[i + 1, j])
        for ray in range(rays):
            j, b = before[ray], parts[ray]
            k, a = j + np.uint32(1), one - b
            x = a * line[j, 0] + b * line[k, 0]
            y = a * line[j, 1] + b * line[k, 1] + starts[ray]
            if 1 <= x < mx - 2 and 1 <= y < my - 2:  # the border stays dark: the rim's shadow
                u, v = np.uint32(x), np.uint32(y)
                beyond, across = x - np.float32(u), y - np.float32(v)
                power = a * line[j, 2] + b * line[k, 2]
                far = power * beyond
                near, uu, vv = power - far, u + np.uint32(1), v + np.uint32(1)
                floor[u, v] += near - near * across
                floor[u, vv] += near * across
                floor[uu, v] += far - far * across
                floor[uu, vv] += far * across


@kernel(fastmath=True)
def slopes(height: Singles, foam: Singles, spacing: float) -> Singles:
    """Return each column's slopes along x and y, its foam and its height, as (nx, ny, 4)."""
    nx, ny = height.shape
    surface = np.empty((nx, ny, 4), np.float32)
    per_run = np.float32(0.5 / spacing)
    for i in range(nx):
        low, high = max(i - 1, 0), min(i + 1, nx - 1)
        for j in range(ny):
            surface[i, j, 0] = (height[high, j] - height[low, j]) * per_run
            surface[i, j, 1] = (height[i, min(j + 1, ny - 1)] - height[i, max(j - 1, 0)]) * per_run
            surface[i, j, 2] = foam[i, j]
            surface[i, j, 3] = height[i, j]
    return surface
