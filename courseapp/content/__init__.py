"""Course folders as typed objects, their keys and their text. Nothing here touches the database."""
