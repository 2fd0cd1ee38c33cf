"""From a file to a result on one machine: an analysis, a quick check or a trained model."""
