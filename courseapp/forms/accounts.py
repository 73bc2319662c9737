from functools import cache
from zoneinfo import available_timezones

from django import forms

from courseapp.models.users import User


@cache
def time_zones() -> dict[str, str]:
    return {zone: zone.replace("_", " ") for zone in sorted(available_timezones() - {"localtime", "Factory"})}


class ProfileForm(forms.ModelForm):  # type: ignore[type-arg]
    time_zone = forms.ChoiceField(
        choices=lambda: {"": "The same as this device", **time_zones()},
        required=False,
        help_text="Dates are shown in this zone.",
    )

    class Meta:
        model = User
        fields = ["name", "time_zone"]
