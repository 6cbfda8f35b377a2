"""From the files that a class hands in to stored submissions."""
