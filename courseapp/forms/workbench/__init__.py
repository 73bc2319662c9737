"""The forms of the workbench. Each panel turns its fields into a plan for a run."""
