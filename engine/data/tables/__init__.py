"""Tables as spreadsheets save them: CSV, TSV and xlsx."""
