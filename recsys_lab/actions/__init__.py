"""What a control can ask for. Each action turns one set of settings into the next."""
