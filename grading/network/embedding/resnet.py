"""ResNet-50 in torch, without its classifier."""

from pathlib import Path

from safetensors.torch import load_file
from torch import nn
from torchvision.models import resnet50


def read_resnet(weights: Path) -> nn.Module:
    resnet = resnet50()
    resnet.load_state_dict(load_file(weights))
    resnet.fc = nn.Identity()
    return resnet.eval().requires_grad_(False)
