"""Scores alerts on real CI histories, which are other people's and are not part of the project."""
