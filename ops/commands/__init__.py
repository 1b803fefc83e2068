"""One file for each command. Each imports what is slow only when it runs, so that the quick ones stay quick."""
