"""What moved a model's verdict, and when a recording is unlike those it learnt from."""
