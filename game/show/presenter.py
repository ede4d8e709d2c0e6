"""Presenting one scene, the cards over it and the sound, on the show's own clock.

Scripts are generators that yield once for each frame. One does at most one costly thing between
two yields, so that no frame is late while the next scene is made.
"""

import random
from collections.abc import Callable, Generator
from typing import TypeVar

import esper

from divesim.engine.ecs.schedule import Stage
from divesim.engine.media.sound import Mixer
from divesim.engine.media.text import Typeface
from divesim.engine.motion import Motion
from divesim.engine.render.renderer import Renderer
from divesim.engine.scene import Basin, KeepUploaded, Mesh
from divesim.engine.scene.camera import Camera
from divesim.engine.scene.overlays import ImageOverlay
from divesim.game.show import sounds
from divesim.game.show.cards import Cards
from divesim.game.show.graphics import Graphics
from divesim.game.show.programme import Programme, Turn
from divesim.game.show.scenes import LiveScene, ReplayScene, Scene

Script = Generator[None, None, None]
AnyScene = TypeVar("AnyScene", bound=Scene)

WIPE = 0.7  # s
SLOW_PITCH = 0.55  # of the sounds in a replay


class Presenter:
    def __init__(self, programme: Programme, renderer: Renderer, mixer: Mixer) -> None:
        self.programme, self.renderer, self.mixer = programme, renderer, mixer
        self.now = 0.0  # s
        plain, bold = map(Typeface, programme.fonts)
        self.graphics = Graphics((plain, bold), renderer.size, lambda: self.now)
        self.cards = Cards(self.graphics, programme)
        self.crowd = programme.turns[0].setups[0].pool.venue.crowd ** 0.5  # its loudness
        self.scene: Scene | None = None
        self._made: list[Scene] = []
        self._kept_uploaded = KeepUploaded(set())
        self._wiped = -WIPE  # when the last wipe began
        self._wipe = self._painted_wipe()

    def live(
        self, turn: Turn, wait: float, chance: random.Random | None = None
    ) -> Generator[None, None, LiveScene]:
        scene = self._keep(LiveScene(turn, wait, chance), 1.0)
        yield
        scene.attach(self.renderer)
        yield
        return scene

    def replay(
        self, turn: Turn, footage: Motion, span: tuple[float, float], overlays: set[str]
    ) -> Generator[None, None, ReplayScene]:
        scene = self._keep(ReplayScene(turn, footage, *span), SLOW_PITCH)
        scene.speed = self.programme.show.replay_speed
        yield
        scene.attach(self.renderer, overlays)
        yield
        return scene

    def cut(self, scene: Scene) -> None:
        """Put a scene on air. The others stand still."""
        self.scene = scene

    def wipe(self, scene: Scene) -> Script:
        """Cut to a scene behind a wipe of the logo."""
        self.graphics.clear()
        if self.scene:
            self._wiped = self.now
            yield from self.wait(WIPE / 2)
        self.cut(scene)

    def close_scenes(self, *kept: Scene) -> None:
        """Close every scene except those `kept`."""
        for scene in self._made:
            if scene not in kept:
                scene.world.close()
        self._made = list(kept)

    def wait(self, seconds: float, each: Callable[[float], object] = lambda share: None) -> Script:
        """Yield for `seconds`. `each` gets the share that has passed, and returns True to stop."""
        began = self.now
        while self.now - began < seconds - 1e-6 and each((self.now - began) / seconds) is not True:
            yield

    def murmur(self, loudness: float) -> None:
        self.mixer.hold(sounds.bank().murmur, loudness * self.crowd)

    def draw(self) -> None:
        if not (scene := self.scene):
            self.renderer.clear()  # or the screen would show what the warm-up last drew
            return
        scene.world.activate()
        overlays = self.graphics.overlays()
        if (share := (self.now - self._wiped) / WIPE) < 1:
            # It slows as it passes the middle, where it covers the picture.
            width, own = self.renderer.size[0], self._wipe.pixels.shape[1]
            travel = (2 * share - 1) * abs(2 * share - 1)
            self._wipe.offset = round(travel * (width + own) / 2), 0
            overlays.append(self._wipe)
        entities = [esper.create_entity(overlay) for overlay in overlays]
        scene.draw()
        for entity in entities:
            esper.delete_entity(entity, immediate=True)
        [(_, camera)] = esper.get_component(Camera)
        pitch = SLOW_PITCH if isinstance(scene, ReplayScene) else 1.0
        sounds.hear_water(self.mixer, pitch, immersed=camera.eye[2] < 0)

    def keep_venue_uploaded(self) -> None:
        """Keep the venue of the scene just drawn on the GPU, whatever is shown meanwhile."""
        for kind in (Mesh, Basin):
            self._kept_uploaded.ids.update(
                id(component) for _, component in esper.get_component(kind)
            )

    def resize(self, size: tuple[int, int]) -> None:
        self.renderer.resize(size)
        self.graphics.resize(size)
        self._kept_uploaded.ids.remove(id(self._wipe))
        self._wipe = self._painted_wipe()

    def _keep(self, scene: AnyScene, pitch: float) -> AnyScene:
        self._made.append(scene)
        scene.world.add(Stage.RECORD, sounds.Microphones(self.mixer, pitch))
        esper.create_entity(self._kept_uploaded)
        return scene

    def _painted_wipe(self) -> ImageOverlay:
        wipe = self.graphics.paint(self.cards.wipe())
        wipe.anchor, wipe.layer = (0.5, 0.5), 1000
        self._kept_uploaded.ids.add(id(wipe))
        return wipe
