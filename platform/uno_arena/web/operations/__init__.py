"""The pages for a site's operator."""
