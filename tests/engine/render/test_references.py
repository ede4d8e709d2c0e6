"""Each quality against its stored picture. To renew them, run with RENEW_REFERENCES=1.

The scene is made of formulas, so that no change to a simulation or to content reaches it.
"""

import os
from dataclasses import replace
from pathlib import Path

import esper
import numpy as np
import pytest
from PIL import Image

from divesim.engine.ecs.schedule import World
from divesim.engine.render.quality import Quality
from divesim.engine.render.renderer import Renderer
from divesim.engine.scene.shapes import box, merge, tiled

REFERENCES = Path(__file__).parent / "references"
SIZE = (192, 108)
MEAN_ERROR, GROSS_ERROR, GROSS_SHARE = 1.0, 24, 0.003  # of 255, and of the pixels


def build(scene):
    floor = np.full((32, 32, 3), (205, 230, 240), np.uint8)
    floor[:, 2::6] = (20, 60, 110)
    scene.fill(floor=floor, tile=0.5)
    scene.light(sun=(0.6, -0.45, 0.66))
    x, y = np.meshgrid(*[np.linspace(-8, 8, 128)] * 2, indexing="ij")
    r = np.hypot(x, y)
    ripples = sum(np.sin(6 * (x * np.cos(a) + y * np.sin(a)) + a) for a in (0.3, 1.4, 2.2, 2.9))
    scene.fluid.height[:] = 0.007 * ripples - 0.25 * np.cos(4 * r) * np.exp(-r * r)
    scene.fluid.foam[:] = np.clip(1 - r / 1.5, 0, 1)
    scene.fluid.agitation = 0.5

    turn, share = (np.modf(np.arange(6000) * step)[0] for step in (0.754878, 0.569840))
    outward = np.c_[np.cos(6.283 * turn), np.sin(6.283 * turn), np.zeros_like(turn)]
    drops, bubbles = scene.drops, scene.bubbles
    drops.count, bubbles.count = 6000, 1000
    drops.velocity[:6000] = (outward + np.array([0, 0, 2.5])) * (0.2 + share[:, None] ** 2)
    drops.position[:6000] = 0.4 * (outward + drops.velocity[:6000])
    drops.volume[:6000] = 2e-6 * (1.1 - share)
    bubbles.position[:] = 0.3 * outward[:1000] - np.outer(0.3 + 1.5 * share[:1000], (0, 0, 1))
    bubbles.volume[:] = 2e-5 * (0.1 + turn[:1000])

    tower = [box((-4, 1, -0.5), (-3, 2, 2.5), 0.85), box((-4, 0.5, 2.5), (-1, 2.5, 2.7), 0.85)]
    esper.create_entity(merge(tower, casts_shadow=True))
    esper.create_entity(tiled(box((-8, 8, 0), (8, 9, 1.5), (0.1, 0.35, 0.65)), 1.0))
    esper.create_entity(replace(box((2, 7.9, 0.6), (4, 8, 1.2), 1.0), glow=1))
    scene.skin((-2, 1.5, 1.5)), scene.skin((1, -0.5, -1.6))


@pytest.mark.parametrize("quality", Quality)
def test_a_quality_matches_its_reference(context, stage, quality, tmp_path):
    with World() as world:
        scene, views = stage(world, Renderer(context, SIZE, quality)), []
        build(scene)
        for eye, target in (((2, -7, 2.2), (0, 0, 0.5)), ((2, -4, -2.5), (0, 0, -0.5))):
            scene.look(eye, target, degrees=45)
            views.append(scene.picture())
    picture, path = np.hstack(views), REFERENCES / f"{quality}.png"
    assert picture.std() > 20
    if "llvmpipe" not in context.info["GL_RENDERER"]:
        return  # another driver need only draw a frame
    if os.environ.get("RENEW_REFERENCES"):
        Image.fromarray(picture.astype(np.uint8)).save(path, optimize=True)
    error = np.abs(picture - np.asarray(Image.open(path)))
    Image.fromarray(np.vstack([picture, np.minimum(8 * error, 255)]).astype(np.uint8)).save(
        seen := tmp_path / "drawn and difference.png"
    )
    assert error.mean() < MEAN_ERROR, seen
    assert np.mean(error.max(axis=2) > GROSS_ERROR) < GROSS_SHARE, seen
