"""A model's weights: as they are stored, as each family arranges them, and as they are packed for the kernels."""
