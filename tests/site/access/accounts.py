from tests.site.access.rules import Page

PAGES = {
    "readyz": Page("anyone", html=False),
    "download_data": Page("user", html=False),
    "account_email": Page("user"),
    "delete_account": Page("user"),
}
