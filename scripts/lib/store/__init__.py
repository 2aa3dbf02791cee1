"""The files of the store and the one path that changes them."""
