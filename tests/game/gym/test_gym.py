"""The Gymnasium environment."""

import re
import subprocess
import sys
import warnings
from dataclasses import replace
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence

from divesim.engine.runtime.errors import BadInput
from divesim.game.bench import gym as bench
from divesim.game.gym.episodes import hurdle_of
from divesim.game.gym.reward import LOWEST_MARK, reward_for
from divesim.game.motion.origin import failures_of

ROOT = Path(__file__).parents[3]
ID = "divesim.gym:Dive-v0"
STILL = np.zeros(38, np.float32)
EXACT = {"frame_skip": 1, "reset_noise_scale": 0}


def started(dive="307C-10m", **keywords):
    env = gymnasium.make(ID, dive=dive, **keywords).unwrapped
    env.reset(seed=0)
    env.action_space.seed(0)
    return env


def play(env, policy):
    """The last step's reward, whether it was cut short, and its info."""
    while True:
        observation, reward, terminated, truncated, info = env.step(policy())
        assert observation in env.observation_space
        if terminated or truncated:
            assert terminated != truncated
            return reward, truncated, info
        assert (reward, info) == (0, {})


@pytest.mark.parametrize("place", ["3m", "10m"])
def test_gymnasiums_own_check_passes_with_no_warning(place):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(ID, dive="103B", place=place).unwrapped)


def test_the_example_in_the_docs_runs():
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/gym.md").read_text("utf-8"), re.S)
    names = {}
    exec(example, names)
    assert names["motion"].performers and names["rewards"].shape == (16,)


def test_without_gymnasium_the_error_names_the_extra():
    code = "import sys; sys.modules['gymnasium'] = None; import divesim.gym"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert "`gym` extra" in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("dive", "keywords"),
    [
        ("207C-10m", EXACT),
        ("103B-3m-standing", {}),
        ("611A-10m", EXACT),
        ("103B-3m", EXACT),
        ("107B-10m", EXACT),
    ],
)
def test_following_the_controller_earns_a_good_mark_and_doing_nothing_none(
    dive, keywords, follower
):
    env = started(dive, **keywords)
    assert play(env, follower(env, dive))[0] > 8.5
    env.reset()
    assert play(env, lambda: STILL)[0] == 0


def test_torques_stay_within_their_limits():
    env = started(frame_skip=1)
    body, shares = env.episodes.body, []
    low, high = body.motors["limit"].T

    def thrash():
        torque = body.joints.torque[0]
        shares.append(np.maximum(torque / high, -torque / low).max())
        return 100 * env.action_space.sample()

    play(env, thrash)
    assert max(shares) == 1 == body.effort[0]


def test_the_vector_form_equals_single_environments_through_resets():
    forms = [gymnasium.make_vec(ID, 3, mode, dive="403B", place="1m") for mode in (None, "sync")]
    batch, singles = forms
    assert batch.episodes.body.batch.nsim == 3
    assert batch.metadata["autoreset_mode"] == singles.metadata["autoreset_mode"]
    assert data_equivalence(*(form.reset(seed=5) for form in forms), exact=True)
    batch.action_space.seed(0)
    endings = np.zeros(3)
    for _ in range(300):
        actions = batch.action_space.sample()
        (*ours, our_infos), (*theirs, their_infos) = (form.step(actions) for form in forms)
        assert data_equivalence(ours, theirs, exact=True)
        np.testing.assert_equal(our_infos, their_infos)
        endings += ours[2]
    assert endings.min() >= 2
    some = (form.reset(options={"reset_mask": np.array([False, True, False])}) for form in forms)
    assert data_equivalence(*some, exact=True)


def test_a_seed_repeats_an_episode_whatever_came_before():
    env = started("103B-3m")

    def run(seed):
        env.reset(seed=seed)
        return [env.step(STILL + 0.1)[0] for _ in range(20)][-1]

    first = run(1)
    play(env, env.action_space.sample)
    assert np.array_equal(first, run(1)) and not np.array_equal(first, run(2))


def test_toppling_into_a_forward_dive_earns_nothing(follower):
    env = started("101A-5m", **EXACT)
    reward, _, info = play(env, follower(env, "101A-5m"))
    toppled = replace(info["metrics"], takeoff_velocity=(1.4, 0, -1), rise=0)
    assert reward > 9 and reward_for(toppled, env.episodes.setup.dive.number)[0] == 0


def test_a_failed_dive_earns_less_than_any_mark_but_more_as_it_comes_nearer(follower):
    env = started()
    dive, number = (
        play(env, follower(env, "307C-10m"))[2]["metrics"],
        env.episodes.setup.dive.number,
    )
    far, near, passed = (
        reward_for(replace(dive, entry_angle=-x), number)[0] for x in (900, 91, 89)
    )
    assert 0 < far < near < LOWEST_MARK <= passed


def test_a_diver_who_stays_on_the_platform_runs_out_of_time():
    reward, truncated, info = play(started("107B-10m"), lambda: STILL)
    assert (reward, truncated) == (0, True) and "in time" in info["why"]


def test_a_fall_ends_the_episode():
    env = started("103B-3m")
    reward, truncated, info = play(env, lambda: STILL + 1)
    assert (reward, truncated) == (0, False) and "fell" in info["why"]
    with pytest.raises(ResetNeeded):
        env.step(STILL)


def test_an_unstable_copy_ends_alone_and_starts_again():
    envs, actions = gymnasium.make_vec(ID, 2, dive="307C"), np.stack([STILL, STILL])
    envs.reset(seed=0)
    envs.episodes.body.joints.rate[1] = 1e12
    observations, rewards, terminated, _, infos = envs.step(actions)
    assert observations in envs.observation_space and not rewards.any()
    assert terminated.tolist() == [False, True] and "unstable" in infos["why"][1]
    assert not any(envs.step(actions)[2].any() for _ in range(3))


def test_only_the_first_jump_that_lands_is_the_hurdle():
    def airborne(*flights):
        return 0.004 * np.concatenate([np.arange(steps) for steps in flights])

    assert hurdle_of(airborne(1, 300)) == 0
    assert 10 < hurdle_of(airborne(10, 100, 200, 300)) < 110
    assert 10 < hurdle_of(airborne(10, 30, 5, 300)) <= 40


def test_a_dive_needs_no_technique(home):
    env = started("5154B", place="3m", diver="woman", approach="standing", fulcrum=3)
    setup = env.episodes.setup
    assert (setup.diver.sex, setup.dive.runs, setup.dive.fulcrum) == ("female", False, 3)
    assert started("1011C", place="1m").episodes.setup.dive.runs
    assert not any(env.step(STILL)[2] for _ in range(20))
    assert not list(home.rglob("*.toml"))


def test_content_folders_are_read(tmp_path):
    (tmp_path / "divers").mkdir()
    (tmp_path / "divers/junior.toml").write_text('sex = "female"\nheight = 1.52\nmass = 44\n')
    assert started(diver="junior", content=tmp_path).episodes.body.mass.sum() == pytest.approx(44)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"place": "moon"}, "moon"),
        ({"diver": "nobody"}, "nobody"),
        ({"approach": "hopping"}, "hopping"),
        ({"fulcrum": 12}, "from 1"),
        ({"frame_skip": 0}, "frame_skip"),
        ({"reset_noise_scale": -1}, "reset_noise_scale"),
        ({"num_envs": 0}, "num_envs"),
    ],
)
def test_bad_keywords_are_explained(keywords, message):
    with pytest.raises(BadInput, match=message):
        gymnasium.make_vec(ID, **keywords)


@pytest.mark.parametrize("action", [STILL[1:], STILL * np.nan])
def test_bad_actions_are_refused(action):
    with pytest.raises(BadInput, match="an action"):
        started().step(action)


def test_the_motion_is_the_same_dive_with_water(follower):
    env = started("103B-3m", frame_skip=1)
    reward, _, info = play(env, follower(env, "103B-3m"))
    motion, metrics = env.motion(), info["metrics"]
    assert motion.report["entry_angle"] == pytest.approx(metrics.entry_angle, abs=0.1)
    assert motion.first("takeoff").time == metrics.takeoff_time
    assert motion.report["water"]["splash_litres"] > 0 and not failures_of(motion)
    assert np.mean(motion.report["marks"]) == pytest.approx(reward, abs=1)


def test_the_benchmark_gives_a_cost(monkeypatch):
    monkeypatch.setattr(bench, "ACTIONS", 2)
    monkeypatch.setattr(bench, "COPIES_A_CORE", 1)
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    assert bench.gym().value > 0
