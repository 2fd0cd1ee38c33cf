"""The crop of head and upper body, which holds still until the presenter really moves."""

from grading.vision.geometry import Box

CROP_PIXELS = 224
CROP_FACE_WIDTHS = 3.0
CROP_DROP_FACE_WIDTHS = 0.45
SLACK_WIDTHS = 0.12
SLACK_GROWTH = 1.25


def frame_presenter(face: Box, panel: Box, before: Box | None) -> Box:
    wanted = face.widened(CROP_FACE_WIDTHS, down=CROP_DROP_FACE_WIDTHS).square_inside(panel)
    return steadied(wanted, before).square_inside(panel)


def steadied(wanted: Box, before: Box | None) -> Box:
    """The square as it was before, for as long as that is close to the one wanted."""
    close = (
        before is not None
        and wanted.widths_from(before) <= SLACK_WIDTHS
        and 1 / SLACK_GROWTH <= wanted.width / before.width <= SLACK_GROWTH
    )
    return before if before and close else wanted
