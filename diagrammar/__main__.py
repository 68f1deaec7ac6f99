from diagrammar.cli import main

main(prog_name="diagrammar")
