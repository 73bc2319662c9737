"""Drawing on the builder's plot, at places read off its axes as a person would read them."""

import numpy as np

TICKS = """texts => texts.map(text => {
    const box = text.ownerSVGElement.getBoundingClientRect(), up = text.hasAttribute("text-anchor");
    const [x, y] = ["x", "y"].map((name) => Number(text.getAttribute(name)));
    return [up, Number(text.textContent), up ? box.top + y - 4 : box.left + x];
})"""


def places(page, *points):
    page.locator("#plane").scroll_into_view_if_needed()
    ticks = np.array(page.locator("#plane .plot-axes text:not(.title)").evaluate_all(TICKS))
    scales = [np.polyfit(*ticks[ticks[:, 0] == way, 1:].T, 1) for way in (0, 1)]
    return [[float(np.polyval(scales[way], point[way])) for way in (0, 1)] for point in points]


def look(page, across, up, tool="Rectangle"):
    page.locator("#x").select_option(across)
    page.locator("#y").select_option(up)
    page.get_by_role("radio", name=tool).check()


def drag(page, *points):
    start, *rest = places(page, *points)
    page.mouse.move(*start)
    page.mouse.down()
    for place in rest:
        page.mouse.move(*place, steps=3)
    page.mouse.up()


def click(page, *points):
    for place in places(page, *points):
        page.mouse.click(*place)


def split(page):
    page.get_by_role("button", name="Split", exact=True).click()


def touch(page, *strokes):
    """Real touch events, with a finger for each stroke of screen places."""
    device = page.context.new_cdp_session(page)
    for step, fingers in enumerate(zip(*strokes, strict=True)):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
        device.send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
        )
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def draw_regions(page):
    """Seven regions on segment-challenge, which get over 90% of segment-test right."""
    for across, up, corners in [
        ("rawred-mean", "region-centroid-row", [(67, 125), (143, 2)]),
        ("hue-mean", "region-centroid-row", [(1, 130), (3.1, 260)]),
        ("hue-mean", "region-centroid-row", [(-3.1, 158), (0.1, 218)]),
    ]:
        look(page, across, up)
        drag(page, *corners)
        split(page)
    look(page, "rawred-mean", "hue-mean", "Polygon")
    click(page, (3.5, -0.4), (3.5, -1.85), (15, -1.85), (22, -1.98), (27.5, -1.85), (22, -0.4), (3.5, -0.4))
    split(page)
    for corners in [(24, -2.2), (67, -1.3)], [(-2, -2.25), (62, -3.1)]:
        look(page, "rawred-mean", "hue-mean")
        drag(page, *corners)
        split(page)
    look(page, "saturation-mean", "hue-mean", "Polygon")
    drag(page, (0.8, -2.1), (1.03, -2.1), (1.03, -2.3), (0.8, -2.3))
    split(page)
