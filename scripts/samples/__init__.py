"""The parts of `make_samples.py`: what is said, who is drawn, and how a clip is composed."""
