import numpy as np
from ctranslate2 import StorageView

from grading.media.probe import probe
from grading.media.sound import read_sound
from grading.speech.transcription.encoder import window_spectrogram, window_states
from grading.speech.transcription.whisper import load_whisper


def test_the_encoder_agrees_with_the_one_that_a_gpu_runs(shared):
    lecture = shared / "data/lecture/physics.webm"
    sound = read_sound(lecture, probe(lecture), until=30)
    spectrogram = window_spectrogram(sound)
    theirs = np.array(load_whisper().model.encode(StorageView.from_array(spectrogram), to_cpu=True))
    assert np.corrcoef(window_states(spectrogram).ravel(), theirs.ravel())[0, 1] > 0.99
