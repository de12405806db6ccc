"""`/docs`, on a machine that reaches nothing but the server."""

from playwright.sync_api import expect


def test_the_reference_needs_only_the_server_and_cannot_read_the_pages_tokens(browser, shared_node):
    page, answered, errors = browser.new_page(), [], []
    page.on("response", lambda response: answered.append(response.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"{shared_node.url}/docs")
    expect(page.get_by_role("heading", name="Send command")).to_be_visible(timeout=180_000)
    commands = page.locator("div[id='tag/Exalted3Command']")
    commands.locator("select").first.select_option("sneak")
    expect(commands).to_contain_text("open_ground")

    assert page.evaluate("() => { try { return localStorage.length } catch (error) { return error.name } }") == (
        "SecurityError"
    )
    assert [url for url in answered if not url.startswith((shared_node.url, "blob:"))] == errors == []
    page.close()
