"""One folder for each topic of the language: syntax in, typed calls out."""
