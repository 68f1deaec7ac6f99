"""Spaces, boxes, terms and the wiring graph: string diagrams with no meaning attached."""
