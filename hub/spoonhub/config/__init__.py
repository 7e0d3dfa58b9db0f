"""What a hub is set up with: its table file, data folder, keys and addresses."""
