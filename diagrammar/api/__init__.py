"""What `import diagrammar` gives."""
