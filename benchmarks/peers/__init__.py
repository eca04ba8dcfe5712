"""What layerwise is measured against."""
