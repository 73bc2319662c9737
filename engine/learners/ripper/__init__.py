"""Cohen's RIPPER: rules for one class at a time, grown, pruned and revised by description length."""
