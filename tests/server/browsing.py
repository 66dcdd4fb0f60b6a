"""What the browser tests share."""

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 320, "height": 640}, "is_mobile": True, "has_touch": True}


def settle(page):
    expect(page.locator("#reading")).to_have_attribute("aria-busy", "false")
    expect(page.locator("[aria-busy=true]")).to_have_count(0)


def write(page, text):
    page.fill("#text", text)
    settle(page)


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def lies_in(point, page, region_name):
    x, y = centre(point.locator(".dot"))
    region = page.locator(".region", has_text=region_name).locator("rect").bounding_box()
    return region["x"] < x < region["x"] + region["width"] and region["y"] < y < region["y"] + region["height"]
