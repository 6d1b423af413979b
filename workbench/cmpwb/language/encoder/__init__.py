"""A pretrained encoder for any task. Its weights stay as they are, and each task adds its own."""
