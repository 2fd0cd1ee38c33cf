"""The checks of light and framing, on a dark-skinned speaker in scenes made from his clip."""

import base64

import av
import cv2
import numpy as np
import pytest

pytestmark = pytest.mark.browser

LOOK_AT = """async (pictures) => {
  const look = (await import("/static/cies/recorder/picture.js")).watcher();
  let findings;
  for (const picture of pictures) {
    const image = Object.assign(new Image(), { src: `data:image/png;base64,${picture}` });
    await image.decode();
    findings = look(image);
  }
  return findings;
}"""


def scene(frames, skin=1.0, wall=None, light=1.0, shift=0):
    """Wide pictures with a cheap camera's noise."""
    noise = np.random.default_rng(0)
    for frame in frames:
        is_wall = frame[..., :1] > frame[..., 2:]
        lit = np.where(is_wall, frame if wall is None else wall, frame * skin) * light
        wide = np.pad(lit[::2, ::2], [(0, 0), (38 + shift, 38), (0, 0)], "edge")[:, :256]
        noisy = wide + noise.normal(0, 3, wide.shape)
        yield base64.b64encode(cv2.imencode(".png", noisy.clip(0, 255).astype("uint8"))[1]).decode()


def test_light_is_judged_apart_from_skin_and_framing_by_movement(visit, shared):
    with av.open(shared / "data/faces/swiz3n.mpg") as clip:
        frames = [frame.to_ndarray(format="bgr24") for frame in clip.decode(video=0)][:50:10]
    page = visit()

    def findings(frames=frames, **changes):
        return set(page.evaluate(LOOK_AT, list(scene(frames, **changes))).values())

    assert findings() == {"light-good", "framing-good"}
    for wall in (20, 255):
        assert findings(skin=0.5, wall=wall) == {"light-good", "framing-good"}
    assert "light-dark" in findings(frames[:1], light=0.2)
    assert "light-behind" in findings(frames[:1], skin=0.15, wall=255)
    assert "framing-aside" in findings(shift=80)
    assert "framing-still" in findings(frames[:1] * 5)
