"""What the site does. Views, tasks and commands call these; these call the models."""
