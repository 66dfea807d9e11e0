"""Labelled sequences and stills: one short reader for each public layout."""
