"""Kernels on real spaces: exact Gaussians, and densities composed by integration."""
