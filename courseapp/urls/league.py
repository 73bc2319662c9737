from django.urls import path

from courseapp.views import league, league_builder, league_entries, league_settings

LEAGUE = "c/<slug:course>/leagues/<int:league>/"

urlpatterns = [
    path("c/<slug:course>/leagues/", league.leagues, name="leagues"),
    path("c/<slug:course>/leagues/new/", league_settings.settings, name="new_league"),
    path("c/<slug:course>/leagues/in/<str:lesson__slug>/<str:slug>", league.card, name="lesson_league"),
    path("c/<slug:course>/leagues/<int:pk>/card", league.card, name="league_card"),
    path(LEAGUE, league.table, name="league"),
    path(f"{LEAGUE}table.csv", league.table_csv, name="league_csv"),
    path(f"{LEAGUE}name", league.rename, name="league_name"),
    path(f"{LEAGUE}build/", league_builder.build, name="league_build"),
    path(f"{LEAGUE}training.json", league_builder.training, name="league_training"),
    path(f"{LEAGUE}draft", league_builder.draft, name="league_draft"),
    path(f"{LEAGUE}enter", league_builder.enter, name="league_enter"),
    path(f"{LEAGUE}entries/<int:entry>/", league_entries.entry, name="league_entry"),
    path(f"{LEAGUE}entries/<int:entry>/change", league_entries.change, name="league_entry_change"),
    path(f"{LEAGUE}entries/<int:entry>/moderate", league_entries.moderate, name="league_moderate"),
    path(f"{LEAGUE}settings/", league_settings.settings, name="league_settings"),
    path(f"{LEAGUE}close", league_settings.close, name="league_close"),
    path(f"{LEAGUE}remove", league_settings.remove, name="league_remove"),
]
