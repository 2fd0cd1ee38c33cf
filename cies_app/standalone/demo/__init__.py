"""The sample courses of `cies demo`."""
