"""Which of a file's tracks are the picture and the sound."""

from array import array
from collections import Counter
from itertools import islice

import av
from av.stream import Disposition

from grading.media.container import FilePath, decode, open_recording, packets

NOT_MOVING = Disposition.attached_pic | Disposition.timed_thumbnails | Disposition.still_image
# A track may begin in the middle of a group of pictures, or with damage.
TRIAL_PACKETS = 600
# Tracks are compared on short runs of packets from all through the recording.
HEARD_PACKETS, HEARD_OUT_OF_PACKETS = 4, 48
HEARD_EVERY_SAMPLES = 16
# A track this far below the loudest (20 dB) is not the one that holds the talk.
AUDIBLE_POWER_SHARE = 0.01


def picture_tracks(container: av.container.InputContainer) -> list[av.VideoStream]:
    """Moving pictures with a decoder, the default and then the largest first."""
    streams = [
        stream
        for stream in container.streams.video
        if stream.codec_context and not stream.disposition & NOT_MOVING
    ]
    return sorted(streams, key=lambda stream: (_is_extra(stream), -stream.width * stream.height))


def sound_tracks(container: av.container.InputContainer) -> list[av.AudioStream]:
    """Sound with a decoder, the default first."""
    return sorted((s for s in container.streams.audio if s.codec_context), key=_is_extra)


def first_frame(path: FilePath, index: int) -> av.VideoFrame | av.AudioFrame | None:
    with open_recording(path) as container:
        stream = container.streams[index]
        for packet in islice(packets(container, [stream]), TRIAL_PACKETS):
            for frame in decode(stream, packet):
                return frame
        return next(iter(decode(stream, None)), None)


def audible_track(path: FilePath, indexes: list[int]) -> int | None:
    """The first of these sound tracks that is not far quieter than another."""
    if len(indexes) < 2:
        return next(iter(indexes), None)
    power = _mean_power(path, indexes)
    return next(i for i in indexes if power[i] >= AUDIBLE_POWER_SHARE * max(power.values()))


def _is_extra(stream: av.stream.Stream) -> bool:
    return not stream.disposition & Disposition.default


def _mean_power(path: FilePath, indexes: list[int]) -> dict[int, float]:
    seen: Counter[int] = Counter()
    heard: Counter[int] = Counter()
    energy: Counter[int] = Counter()
    converters: dict[tuple[int, str, str, int], av.AudioResampler] = {}
    with open_recording(path) as container:
        for packet in packets(container, [container.streams[index] for index in indexes]):
            index = packet.stream_index
            seen[index] += 1
            if (seen[index] - 1) % HEARD_OUT_OF_PACKETS >= HEARD_PACKETS:
                continue
            for frame in decode(packet.stream, packet):
                form = (index, frame.format.name, frame.layout.name, frame.sample_rate)
                if form not in converters:
                    converters[form] = av.AudioResampler("s16")
                for plain in converters[form].resample(frame):
                    channels = plain.layout.nb_channels
                    samples = array("h", bytes(plain.planes[0])[: 2 * channels * plain.samples])
                    # One more than a multiple of the channels, so that each is heard in turn.
                    some = samples[:: HEARD_EVERY_SAMPLES * channels + 1]
                    energy[index] += sum(sample * sample for sample in some)
                    heard[index] += len(some)
    return {index: energy[index] / max(heard[index], 1) for index in indexes}
