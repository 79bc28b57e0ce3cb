"""What a job may use, and how it is run: memory, time, threads and progress."""

from minimax.resources.costs import Cost, largest
from minimax.resources.limits import Meter, Progress, Resources

__all__ = ["Cost", "Meter", "Progress", "Resources", "largest"]
