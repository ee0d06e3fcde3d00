//! The manual's recipes for Slurm, on the node that `make test-slurm` starts.
