"""The web server, and what it answers around the app's pages."""
