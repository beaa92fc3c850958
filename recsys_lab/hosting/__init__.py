"""Starting the server, and serving a class."""
