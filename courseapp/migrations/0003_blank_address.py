"""In 0.1.0, asking to change an unconfirmed address left the account with none. Give it the new one."""

from typing import Any

from django.db import migrations


def fill_in(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("courseapp", "User").objects
    wanted = apps.get_model("account", "EmailAddress").objects.filter(user__email="")
    if address := wanted.exclude(email__in=users.values("email")).last():  # Only one account can be blank.
        users.filter(pk=address.user_id).update(email=address.email)
        address.primary = True
        address.save()


class Migration(migrations.Migration):
    dependencies = [("courseapp", "0002_alike_scores"), ("account", "0009_emailaddress_unique_primary_email")]
    operations = [migrations.RunPython(fill_in, migrations.RunPython.noop)]
