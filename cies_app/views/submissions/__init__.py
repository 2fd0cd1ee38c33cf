"""Handing in, practising, feedback and appeals."""
