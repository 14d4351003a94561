"""For whoever runs the site: backups, status, metrics, logs and the admin pages."""
