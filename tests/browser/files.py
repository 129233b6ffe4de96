"""Giving files to the app, and taking them from it."""


def give(app, name, content, behind=None):
    """Upload to the last place on the page that takes files, which may be behind a button."""
    place = app.page
    if behind:
        place.get_by_role("button", name=behind).click()
        place = place.get_by_test_id("stPopoverBody")
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    with app.page.expect_response(lambda response: "upload_file" in response.url):
        place.locator("input[type=file]").last.set_input_files(file)
    return app.settle()


def downloaded(app, button):
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name=button).last.click()
    return download.value.path().read_bytes()


def open_dialog(app, tab):
    app.page.get_by_role("button", name="Share, save or export").click()
    app.page.get_by_role("tab", name=tab).wait_for()
    app.settle().page.get_by_role("tab", name=tab).click()
    return app.settle()


def close_dialog(app):
    """Use the button, since Escape is lost while Streamlit rebuilds the element that had the focus."""
    dialog = app.page.get_by_role("dialog")
    dialog.get_by_role("button", name="Close").click()
    dialog.wait_for(state="detached")
    return app.settle()
