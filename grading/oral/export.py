"""Writes Whisper's encoder as ONNX that takes any length. Run as a module, on the file to write."""

import sys

import torch
from transformers import WhisperModel

from grading.speech.whisper import SOURCE

# The first two layers hear the microphone and the voice more than the English.
FIRST_LAYER = 2


class _LaterLayers(torch.nn.Module):
    """The library's own forward pass insists on 30 seconds."""

    def __init__(self) -> None:
        super().__init__()
        self.encoder = WhisperModel.from_pretrained(SOURCE, attn_implementation="eager").encoder

    def forward(self, spectrogram: torch.Tensor) -> torch.Tensor:
        gelu = torch.nn.functional.gelu
        state = gelu(self.encoder.conv2(gelu(self.encoder.conv1(spectrogram)))).transpose(1, 2)
        state = state + self.encoder.embed_positions(torch.arange(state.shape[1]))
        states = []
        for layer in self.encoder.layers:
            output = layer(state, None)
            # A tuple before transformers 5.
            state = output[0] if isinstance(output, tuple) else output
            states.append(state[0])
        return torch.cat(states[FIRST_LAYER:], dim=1)


def export(file: str) -> None:
    layers = _LaterLayers().eval()
    torch.onnx.export(
        layers,
        (torch.zeros(1, layers.encoder.config.num_mel_bins, 200),),
        file,
        input_names=["spectrogram"],
        dynamic_shapes=({2: torch.export.Dim.DYNAMIC},),
        external_data=False,
    )


if __name__ == "__main__":
    export(sys.argv[1])
