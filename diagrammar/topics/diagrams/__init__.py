"""Elaborates spaces, boxes, terms and named-wire blocks."""
