"""The site and the command line. Importing this package does not load Django."""
