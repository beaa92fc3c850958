"""The web plumbing: how pages, files and uploads get between Python and the browser."""
