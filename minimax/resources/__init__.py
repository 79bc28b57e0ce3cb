"""What a job may use, and how it is run: memory, time, threads and progress."""

from minimax.resources.limits import Cost, Meter, Progress, Resources, largest

__all__ = ["Cost", "Meter", "Progress", "Resources", "largest"]
