"""Telling a copy that was only repacked from one that was encoded again."""

import av


def _packets(path):
    with av.open(path) as container:
        return {bytes(packet) for packet in container.demux()}


def is_remux(copy, original):
    return _packets(copy) <= _packets(original)
