"""What decides the screen, and how links and the browser keep it."""
