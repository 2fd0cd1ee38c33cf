from cies_app.standalone.demo.manifest import SAMPLES_FOLDER
from tests.recordings import ffmpeg


def voice_of(sample, path):
    """The first seconds of a synthetic talk, with a tag that no copy may keep."""
    ffmpeg(
        "-i", SAMPLES_FOLDER / f"{sample}.mp4", "-vn", "-t", 6, "-metadata", "title=Zqplace", path
    )
    return path
