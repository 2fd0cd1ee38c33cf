"""Several submissions in one call of the backbone. The processor stands in for the GPU."""

import socket
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from multiprocessing.connection import Client
from threading import Thread

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grading
from grading.network.embedding import backbone, batching, profiles
from grading.network.embedding.batching import FULL_AT, Batching
from grading.runtime import backbone_server
from grading.runtime.parallel import started_ahead
from tests.recordings import ffmpeg


@pytest.fixture
def patient(monkeypatch):
    """A batch waits until it is full, so that who shares it does not hang on timing."""
    monkeypatch.setattr(batching, "LINGER_SECONDS", 600)
    monkeypatch.setattr(batching, "FULL_AT", 3)


@pytest.fixture
def calls(monkeypatch):
    """The shape of each call of the real backbone in float32."""
    shapes, real = [], backbone._load_own(int8=False)

    def noted(images):
        shapes.append(images.shape)
        return real(images)

    monkeypatch.setattr(backbone, "_load_own", lambda int8: noted)
    monkeypatch.setattr(backbone, "_load_batching", cache(backbone._load_batching.__wrapped__))
    return shapes


def together(function, *arguments):
    with ThreadPoolExecutor(len(arguments)) as pool:
        return [pool.submit(function, each) for each in arguments]


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 20), st.integers(1, 2)), min_size=1, max_size=12))
def test_each_caller_gets_its_own_rows_and_no_call_grows_without_bound(shapes):
    sizes, random = [], np.random.default_rng(0)
    model = Batching(lambda images: sizes.append(len(images)) or -images)
    asked = [random.random(shape) for shape in shapes]

    for images, answer in zip(asked, together(model, *asked), strict=True):
        assert np.array_equal(answer.result(), -images)
    assert sum(sizes) == sum(map(len, asked))
    assert max(sizes) < FULL_AT + max(map(len, asked))


def test_images_that_break_a_call_cost_only_their_caller(patient):
    model = Batching(np.asarray_chkfinite)

    first, bad, last = together(model, *(np.array([[value]]) for value in (1.0, np.nan, 2.0)))

    assert (first.result().item(), last.result().item()) == (1, 2)
    assert isinstance(bad.exception(), ValueError)


def test_other_processes_share_a_call_whichever_of_them_dies(calls, patient, monkeypatch, tmp_path):
    crops = np.random.default_rng(0).random((3, 1, 3, 64, 64), np.float32)
    alone = [backbone.load_backbone(False)(crop) for crop in crops]
    calls.clear()
    monkeypatch.setenv("CIES_ANALYSES_AT_ONCE", "3")
    # A socket's whole path has room for about 100 letters.
    monkeypatch.chdir(tmp_path)
    listener = socket.create_server("backbone", family=socket.AF_UNIX)
    Thread(
        target=backbone_server.serve, args=[listener, backbone.load_backbone], daemon=True
    ).start()

    Client("backbone").close()
    with Client("backbone") as dying:
        dying.send((False, crops[2]))
    answers = together(lambda crop: backbone_server.ask("backbone", False, crop), *crops[:2])

    assert calls == [(3, 3, 64, 64)]
    np.testing.assert_allclose([each.result() for each in answers], alone[:2], atol=1e-4)
    with pytest.raises(RuntimeError, match="The shared backbone failed"):
        backbone_server.ask("backbone", False, np.zeros((3, 5, 64, 64), np.float32))


def test_recordings_analysed_at_once_give_what_each_gives_alone(calls, talk, monkeypatch, tmp_path):
    monkeypatch.setitem(profiles.PROFILES, "default", replace(profiles.DEFAULT, int8=False))
    first, bad, last = files = [tmp_path / f"{name}.mp4" for name in ("first", "bad", "last")]
    for start, file in ((0, first), (10, last)):
        ffmpeg("-ss", start, "-i", talk, "-t", 3.5, "-preset", "ultrafast", file)
    bad.write_text("The video will follow.")
    alone = [grading.analyse(first), grading.analyse(last)]
    monkeypatch.setenv("CIES_ANALYSES_AT_ONCE", "3")

    with started_ahead(grading.analyse, files) as started:
        finish_first, finish_bad, finish_last = started
        with pytest.raises(grading.RefusedRecording):
            finish_bad(on_progress=float)
        at_once = [finish_first(on_progress=float), finish_last(on_progress=float)]

    assert backbone._load_batching.cache_info().currsize == 1
    for one, other in zip(alone, at_once, strict=True):
        assert one.words == other.words
        for channel in ("picture", "sound"):
            assert np.isfinite(one.embeddings[channel]).any()
            np.testing.assert_allclose(
                one.embeddings[channel], other.embeddings[channel], rtol=2e-3, atol=1e-3
            )
