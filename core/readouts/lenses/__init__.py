"""The fitted lens: an affine map from each layer into the last layer's space."""
