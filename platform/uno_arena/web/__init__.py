"""The site's pages. They call the same operations and visibility rules as the API."""
