"""Schemes as Weka names them: declared options, option strings and the registry."""
