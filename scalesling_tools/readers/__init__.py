"""From trees to levels, and back. Units and axes are converted here and nowhere else."""
