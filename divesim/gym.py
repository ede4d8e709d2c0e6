"""Registers the environment of `gymnasium.make("divesim.gym:Dive-v0")`. See docs/gym.md."""

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ImportError(
        "divesim.gym needs Gymnasium, which DiveSim's `gym` extra installs: "
        "run `pip install '.[gym]'` in a clone, or `pip install gymnasium`"
    ) from error

from divesim.game.gym.environments import DiveEnv, DiveVectorEnv

__all__ = ["DiveEnv", "DiveVectorEnv"]

# By name, so that the environment's spec can be written as JSON.
gymnasium.register("Dive-v0", f"{__name__}:DiveEnv", vector_entry_point=f"{__name__}:DiveVectorEnv")
