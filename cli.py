"""`python cli.py URL QUESTION`: the command line, run from a checkout."""

from scrapemind.cli import main

if __name__ == "__main__":
    main()
