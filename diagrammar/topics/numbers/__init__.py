"""Arithmetic, functions of numbers, and the divergences of concrete kernels."""
