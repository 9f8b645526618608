from playwright.sync_api import expect

from tests.fakes.browser import clipped_on_a_phone, drawn

pytest_plugins = ["tests.fakes.browser"]
LARGE = "openai:large<img src=x>"


def test_the_edge_is_drawn_fits_a_phone_and_leads_to_the_climbs_transcripts(visit, edge_audit):
    page = visit(edge_audit[1]["report"])
    section = page.locator("#audit-edge")
    expect(section.locator(".badge")).to_have_text(["above", "below"])
    expect(section.get_by_role("listitem").first).to_contain_text(f"{LARGE} has a higher edge than")
    expect(section).to_contain_text("Each on its own items, at like accuracy")
    assert clipped_on_a_phone(page) == []

    expect(drawn(page, "Around the edge").locator(".legendtext")).to_have_text([LARGE, "openai:small"])
    products = drawn(page, "Products")
    products.locator("select").select_option("openai:small")
    expect(products.locator(".legendtext")).to_have_text(["Right", "Stated confidence"])
    products.get_by_text("Values").click()
    expect(products.get_by_role("listitem").last).to_contain_text("Stated confidence, 95%")

    tried = edge_audit[1]["edge"]["models"]["openai:small"]["ladders"]["routes"]["rungs"]
    section.get_by_role("link", name="below").click()
    expect(page.get_by_role("status")).to_contain_text(f"{sum(rung['climbed'] for rung in tried)} of ")
    expect(page.locator(".observations summary").first).to_contain_text("openai:small+climb")
    expect(page.locator("img")).to_have_count(0)
