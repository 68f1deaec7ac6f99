"""Which names can be written bare."""


def is_name(text: str) -> bool:
    return text.replace("'", "_").isidentifier() and text[0] != "'"


def spell(name: str, quoted: bool = False) -> str:
    """A name or a value as source, quoted if it has to be."""
    plain_integer = name.isascii() and name.isdigit() and (name == "0" or name[0] != "0")
    bare = not quoted and (is_name(name) or plain_integer)
    return name if bare else '"' + name.replace('"', '""') + '"'
