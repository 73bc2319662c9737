"""The workbench: students open data, change it and run schemes on it, within their own limits."""
