"""Writes RGB frames as a still, an animation or a film."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
from PIL import Image

from divesim.engine.media.sound import RATE, Samples
from divesim.engine.scene import Pixels

BT709 = 1  # FFmpeg's number for the matrix, primaries and transfer curve of HD video


def write_png(path: Path, frame: Pixels) -> None:
    Image.fromarray(frame).save(path, "PNG")


def write_gif(path: Path, frames: Iterable[Pixels], rate: int) -> None:
    """Write a looping GIF. `rate` should divide 100, since GIF counts in hundredths of a second."""
    images = (_dithered(Image.fromarray(_packed(frame))) for frame in frames)
    next(images).save(
        path, "GIF", save_all=True, append_images=images, duration=1000 / rate, loop=0
    )


def _packed(frame: Pixels) -> Pixels:
    """Return a contiguous copy of a frame.

    A frame is often a view into RGBA, which is twice as quick to copy one channel at a time.
    """
    return np.dstack(np.unstack(frame, axis=-1))


def _dithered(image: Image.Image) -> Image.Image:
    """Dither to 256 colours, by octree, since the default method loses small bright things."""
    return image.quantize(palette=image.quantize(method=Image.Quantize.FASTOCTREE))


def write_mp4(
    path: Path, frames: Iterable[Pixels], rate: int, sound: Callable[[int], Samples] | None = None
) -> None:
    """Write an H.264 film in yuv420p, padding an odd side with a copy of its last pixel.

    That format needs even sides. After each frame, `sound` is asked for that frame's samples.
    """
    import av  # slow to import, and only films need it

    with av.open(str(path), "w", format="mp4", options={"movflags": "+faststart"}) as film:
        stream = film.add_stream("libx264", rate, options={"crf": "18", "preset": "veryfast"})
        stream.pix_fmt = "yuv420p"
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        track = film.add_stream("aac", RATE, layout="stereo") if sound else None
        for index, frame in enumerate(frames):
            even = np.pad(_packed(frame), [*((0, x % 2) for x in frame.shape[:2]), (0, 0)], "edge")
            if index == 0:
                stream.height, stream.width = even.shape[:2]
            picture = av.VideoFrame.from_ndarray(even, "rgb24")
            film.mux(stream.encode(picture.reformat(format="yuv420p", dst_colorspace="ITU709")))
            if sound and track:
                first, last = (each * RATE // rate for each in (index, index + 1))
                heard = av.AudioFrame.from_ndarray(sound(last - first).T.copy(), "fltp", "stereo")
                heard.sample_rate, heard.pts = RATE, first
                film.mux(track.encode(heard))
        film.mux(stream.encode())
        if track:
            film.mux(track.encode())
