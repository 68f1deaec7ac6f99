"""The functor into finite sets and exact, perhaps symbolic, stochastic matrices."""
