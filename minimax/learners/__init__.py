"""The learners, playing one, and searching for its worst case."""
