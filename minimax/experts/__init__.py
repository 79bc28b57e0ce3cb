"""The kinds of expert set, the named sets, and the files that hold them."""
