"""Applying a change, and the one correction that is made to a whole course."""

from django import forms

from courseapp.forms.experiments import places_field


class CourseRoundingForm(forms.Form):
    places = places_field(required=False, help_text="Choose none for each measure's usual rounding.")
    own_rules_too = forms.BooleanField(
        label="Also for questions that state their own rounding", required=False
    )


class ApplyForm(forms.Form):
    token = forms.CharField(widget=forms.HiddenInput)
    reason = forms.CharField(
        max_length=2000,
        widget=forms.Textarea(attrs={"rows": 2}),
        help_text="Students see this in their notice and on the errata page, so don't give the answer away.",
    )
    may_lower = forms.BooleanField(
        label="Let scores fall", required=False, help_text="Otherwise each student keeps their better score."
    )
