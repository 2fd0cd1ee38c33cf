"""The names of what the picture tells about each second, in the order that features store them."""

PICTURE_SIGNALS = (
    "presenter_visible",
    "facing_camera",
    "eyes_on_script",
    "gesturing",
    "yaw",
    "pitch",
    "motion",
    "face_size",
    "slide_change",
)
LOOKS_PER_SECOND = 2
