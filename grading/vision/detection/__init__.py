"""The pretrained networks that find faces and their landmarks."""
