"""Pages, as plain typed functions. The look-up that fetches an object also authorises it."""
