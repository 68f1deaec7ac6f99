"""Figures: a layout makes a scene, and a scene is written as SVG, TikZ, PDF or PNG."""
