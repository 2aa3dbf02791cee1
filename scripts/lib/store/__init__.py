"""The files of the store: their layout, how they are read and written, and what they may hold."""
