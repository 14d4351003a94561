"""Talks to a site through its HTTP API: logging in, uploading, and downloading logs."""
