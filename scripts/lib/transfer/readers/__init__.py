"""One reader for each kind of folder: `recognises(folder)`, and `read(tree, memory)` for its items."""
