"""Driving the labelling card by key, for the tests and the benchmark."""

from playwright.sync_api import expect

# Notes, at each key, the item that was showing, and the milliseconds until another has been painted.
_WATCH = """() => {
    window.pressed = [];
    addEventListener('keydown', (event) => {
        const face = document.querySelector('.gd-deck-face');
        const text = face.querySelector('.gd-text')?.textContent;
        const entry = {key: event.key, item: Number(face.dataset.item), text};
        pressed.push(entry);
        const look = () => face.dataset.item && Number(face.dataset.item) !== entry.item
            ? setTimeout(() => entry.ms = performance.now() - event.timeStamp) : requestAnimationFrame(look);
        requestAnimationFrame(look);
    }, true);
}"""


def showing(app):
    face = app.page.locator(".gd-deck-face[data-item]:not([data-item=''])")
    return int(face.get_attribute("data-item"))


def saved(app, count):
    status = app.page.locator(".gd-deck-status[data-waiting='0']")
    expect(status).to_have_text(f"{count} saved in this sitting")


def type_keys(app, keys, per_second=5):
    """At a steady pace, whatever the page does. Gives a record of each key."""
    showing(app)
    app.page.evaluate(_WATCH)
    app.page.keyboard.type(keys, delay=1000 / per_second)
    return app.page.evaluate("pressed")
