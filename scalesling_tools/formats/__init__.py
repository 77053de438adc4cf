"""From text to the model. Units and axes are converted here and nowhere else."""
