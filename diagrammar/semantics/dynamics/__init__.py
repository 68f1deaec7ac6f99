"""Discrete dynamical systems, and the predictive-coding functor into them."""
