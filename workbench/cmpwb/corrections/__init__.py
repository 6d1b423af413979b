"""Everything that a user says is right: labels, edits and audits."""
