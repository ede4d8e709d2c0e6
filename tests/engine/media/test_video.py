import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from divesim.engine.media import video

COLOURS = [(200, 30, 40), (20, 160, 60), (30, 60, 220)]


def frames(width, height):
    return (np.full((height, width, 3), colour, np.uint8) for colour in COLOURS)


@pytest.mark.parametrize(("size", "stored"), [((64, 48), (64, 48)), ((33, 17), (34, 18))])
def test_an_mp4_is_plain_h264_with_true_colours(tmp_path, size, stored):
    video.write_mp4(tmp_path / "a.mp4", frames(*size), 50)
    with av.open(tmp_path / "a.mp4") as film:
        stream = film.streams.video[0]
        assert (stream.codec.name, stream.pix_fmt, stream.average_rate) == ("h264", "yuv420p", 50)
        assert (stream.width, stream.height) == stored
        decoded = [frame.to_ndarray(format="rgb24") for frame in film.decode(stream)]
    for picture, colour in zip(decoded, COLOURS, strict=True):
        assert np.abs(picture - np.array(colour)).max() <= 5


def test_a_gif_loops_at_its_rate(tmp_path):
    video.write_gif(tmp_path / "a.gif", frames(20, 10), 25)
    with Image.open(tmp_path / "a.gif") as gif:
        assert (gif.info["loop"], gif.info["duration"]) == (0, 40)
        assert [f.convert("RGB").getpixel((3, 3)) for f in ImageSequence.Iterator(gif)] == COLOURS
