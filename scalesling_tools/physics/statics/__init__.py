"""What holds each object up. The only importer of the linear programme solver."""
