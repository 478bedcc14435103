"""Start the command from a checkout: `python cli.py --help`."""

from grouprec_graph.cli import main

if __name__ == "__main__":
    main()
