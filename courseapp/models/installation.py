from django.db import models


class Installation(models.Model):
    """At most one row: what every host of the site must agree on. Backups leave it out."""

    key_fingerprint = models.CharField(max_length=64, help_text="A hash of the secret key")

    def __str__(self) -> str:
        return self.key_fingerprint[:12]
