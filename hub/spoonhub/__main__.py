"""`python -m spoonhub`: the same as the `spoons` command."""

from spoonhub.cli import main

main()
