"""The information metrics of a neural language model, in floating point."""
