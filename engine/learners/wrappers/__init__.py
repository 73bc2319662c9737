"""What the schemes that wrap other learners share."""
