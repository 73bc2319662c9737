"""What people do in a browser on more than one journey."""

PASSWORD = "ten folds and a seed"


def fill_sign_up(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("Email").fill(f"{name}@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    page.locator("main").get_by_role("button").click()


def sign_up(page, server, name):
    page.goto(f"{server.url}/accounts/signup/")
    fill_sign_up(page, name)
    page.get_by_role("link", name="Account", exact=True).wait_for()


def become_admin(page, server):
    page.goto(server.link("/setup/"))
    fill_sign_up(page, "admin")
    page.get_by_text("You are this site's admin").wait_for()


def enrol(page, server, course):
    page.goto(f"{server.url}/c/{course}/")
    page.get_by_role("button", name="Enrol").click()


def answer(card, text):
    card.get_by_role("textbox").fill(text)
    with card.page.expect_response("**/answer"):
        card.get_by_role("button", name="Check").click()
