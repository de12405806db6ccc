"""A campaign's reports, charts and findings."""
