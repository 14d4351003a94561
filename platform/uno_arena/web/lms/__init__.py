"""The pages that an LMS opens, and those on which staff and admins see to it."""
