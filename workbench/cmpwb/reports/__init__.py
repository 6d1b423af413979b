"""Counting claims into games, rankings and profiles, and writing them as files."""
