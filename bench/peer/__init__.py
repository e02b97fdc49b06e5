"""inkmend's models in PyTorch: the reference for its results and the baseline for its speed."""
