import esper
import numpy as np
import pytest

from divesim.engine.ecs.bodies import Figure
from divesim.engine.ecs.schedule import World
from divesim.engine.scene import Mesh
from divesim.engine.scene.bending import Bending
from divesim.game.apparatus import springboard
from divesim.game.apparatus.place import PLACES
from divesim.game.apparatus.pool import Pool, Venue
from divesim.game.dives.library import Library
from divesim.game.simulation import water
from divesim.game.venue import poolside
from divesim.game.venue.paintings import people
from divesim.game.venue.plan import PLATFORMS, LiveBoard, plan_of

SMALLEST = Pool(length=9, width=8, overhang=3, venue=Venue(setting="coast", rows=0))
LARGEST = Pool(
    length=60, width=60, overhang=1, column_size=0.2, venue=Venue(setting="hall", rows=30)
)
SHIPPED = Library().all(Pool)
POOLS = {name: SHIPPED[name] for name in ("default", "arena", "seaside")}
POOLS |= {"smallest": SMALLEST, "largest": LARGEST}
TWINS = (LiveBoard(-0.75, 5), LiveBoard(0.75, 5))
every_pool = pytest.mark.parametrize("pool", POOLS.values(), ids=POOLS)
every_place = pytest.mark.parametrize("place", PLACES.values(), ids=str)


def triangles(pool, place, live=()):
    meshes = poolside.build(pool, place, live)[2]
    return np.concatenate([mesh.vertices[mesh.triangles] for mesh in meshes])


def hits(faces, start, end):
    """Where the line from start to end meets the front of a face, by Möller and Trumbore's test."""
    ray, first, second = (
        np.subtract(end, start),
        faces[:, 1] - faces[:, 0],
        faces[:, 2] - faces[:, 0],
    )
    normal, offset = np.cross(first, second), start - faces[:, 0]
    facing = np.maximum(-normal @ ray, 1e-12)
    turned = np.cross(offset, ray)
    u, v, share = (
        np.sum(a * b, axis=1) / facing
        for a, b in ((second, turned), (-first, turned), (offset, normal))
    )
    met = (facing > 1e-12) & (u >= 0) & (v >= 0) & (u + v <= 1) & (share > 0) & (share < 1)
    return start + np.sort(share[met])[:, None] * ray


@every_pool
@every_place
def test_all_five_places_stand_over_the_water_with_dry_feet(pool, place):
    plan, faces = plan_of(pool, place, ()), triangles(pool, place)
    edges = {each: (-0.1, y) for each, y in (plan.tower | plan.still_boards).items()}
    edges |= {each: (x, pool.width / 2 - 1.1) for each, x in plan.side_tower.items()}
    assert set(edges) == set(PLACES.values())
    assert edges[place] == (-0.1, 0)
    for each, (x, y) in edges.items():
        assert abs(y) < pool.width / 2 and x < pool.length - pool.overhang
        top, *below = hits(faces, (x, y + 0.01, each.height + 1.9), (x, y + 0.01, -0.05))
        assert top[2] == pytest.approx(each.height)
        assert all(point[2] > each.height - 0.6 for point in below), "no clear drop"

    [apparatus] = [mesh for mesh in poolside.build(pool, place, ())[2] if mesh.casts_shadow]
    x, y, _ = apparatus.vertices[apparatus.vertices[:, 2] < 0.3].T
    assert ((x < -pool.overhang) | (y > pool.width / 2)).all()


@pytest.mark.parametrize("place", PLATFORMS)
def test_the_platform_is_drawn_where_the_physics_has_it(place):
    points = triangles(Pool(), place).reshape(-1, 3)
    centre, size = np.array(place.centre), np.array(place.size)
    for side in (-1, 1):
        assert np.linalg.norm(points - (centre + size / 2 * (1, side, 1)), axis=1).min() < 1e-9


@every_pool
@every_place
def test_the_approach_and_the_flight_are_clear_and_in_view(pool, place):
    live = TWINS if place.springboard else ()
    faces, top = triangles(pool, place, live), place.height
    for y in (-0.75, 0.75) if place in (PLACES["1m"], PLACES["3m"], PLACES["10m"]) else (0,):
        for z in (0.05, 1, 2.2):
            assert not len(hits(faces, (3, y, top + z), (-4.6, y, top + z)))
        for x in (0.3, 1.5, 3):
            assert not len(hits(faces, (x, y, 0.01), (x, y, top + 4)))

    path = [(x, 0, top + 1.5) for x in (-4.5, -3, -1.5, 0)] + [(1, 0, z) for z in (0.3, top / 2)]
    for point in path:
        assert not len(hits(faces, np.add(point, (1.4, -5, 0.3)), point)), "hidden from beside"
    for point in path[-3:]:
        assert not len(hits(faces, (0.8, -pool.width / 2 - 1.5, 2.6), point)), "hidden from a judge"


@every_pool
@every_place
def test_a_venue_is_well_formed_and_light_enough_for_software_drawing(pool, place):
    meshes = poolside.build(pool, place, ())[2]
    for mesh in meshes:
        assert np.isfinite(np.c_[mesh.vertices, mesh.colours, mesh.uv]).all()
        np.testing.assert_allclose(np.linalg.norm(mesh.normals, axis=1), 1)
    budget = 10_000 if pool is LARGEST else 6_500
    assert sum(len(mesh.triangles) for mesh in meshes) < budget


@pytest.mark.parametrize(
    "pool", [POOLS["arena"], LARGEST, Pool(venue=Venue(setting="hall", rows=0))]
)
def test_a_hall_shows_no_sky(pool):
    faces, eye = triangles(pool, PLACES["10m"]), np.array([3.1, -1.2, 9])
    for x, y, z in np.random.default_rng(0).normal(size=(60, 3)):
        assert len(hits(faces, eye, eye + 1000 * np.array([x, y, abs(z)])))


@pytest.mark.parametrize("fulcrum", [1, 9])
def test_twin_boards_each_get_a_plank_and_a_roller(fulcrum):
    pool = Pool()
    live = springboard.Springboard(
        pool.board, fulcrum, springboard.chain_of(pool.board, fulcrum), 3.0
    )
    skeleton = springboard._skeleton(live.chain, live.level)
    with World() as world:
        water.install(world, pool)
        for y, _ in TWINS:
            centres = np.add(skeleton.centres, (0, y, 0))
            esper.create_entity(
                live, Figure.posed(skeleton, centres, np.eye(4)[[0] * len(centres)])
            )
        poolside.install(world, pool, PLACES["3m"])
        planks = [bending.straight.vertices for _, bending in esper.get_component(Bending)]
        x, y, z = np.concatenate([mesh.vertices for _, mesh in esper.get_component(Mesh)]).T
    assert sorted(plank[:, 1].mean() for plank in planks) == pytest.approx([-0.75, 0.75])
    under = (np.abs(y) < 1.1) & (x > 1 - pool.board.length) & (x < 0)
    roller = under & np.isclose(z, 3 - springboard.THICKNESS)
    assert set(np.sign(y[roller])) == {-1, 1}
    assert x[roller] + pool.board.length == pytest.approx(
        springboard.fulcrum_place(pool.board, fulcrum)
    )
    assert not (under & np.isclose(z, 3)).any(), "a still board lies among them"


def test_the_crowd_fills_its_share_of_the_seats():
    def heads(taken):
        picture = people.crowd("#0000ff", taken).reshape(
            people.ROWS, people.HIGH, -1, people.WIDE, 4
        )
        return np.mean((picture[:, : people.HIGH // 4, :, :, 3] > 127).any(axis=(1, 3)))

    assert heads(0) == 0
    assert heads(0.5) / heads(1) == pytest.approx(0.5, abs=0.1)
