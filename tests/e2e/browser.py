"""Headless Chromium, which can reach nothing but loopback."""

import json
import os
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    # Names that end in .test stand for web sites.
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)

# The lowest WCAG contrast ratio of any text against what lies behind it.
LOWEST_CONTRAST = """
const channels = color => color.match(/[\\d.]+/g).map(Number);
const luminance = color => channels(color).slice(0, 3)
  .map(c => c / 255).map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4)
  .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0);
const behind = node => {
  const color = getComputedStyle(node).backgroundColor;
  return channels(color)[3] === 0 ? behind(node.parentElement) : color;
};
const ratios = [...document.body.querySelectorAll(":not(title)")]
  .filter(node => [...node.childNodes].some(child => child.nodeType === Node.TEXT_NODE))
  .map(node => {
    const style = getComputedStyle(node), disc = node.matches("circle + text");
    const pair = [
      node.tagName === "text" ? style.fill : style.color,
      disc ? getComputedStyle(node.previousElementSibling).fill : behind(node),
    ].map(color => luminance(color) + 0.05);
    return Math.max(...pair) / Math.min(...pair);
  });
return Math.min(...ratios);
"""


class Browser(webdriver.Chrome):
    def __init__(self, profile):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in (*FLAGS, f"--user-data-dir={profile}"):
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        super().__init__(service=Service(shutil.which("chromedriver")), options=options)

    def emulate(self, width, scheme, height=900):
        screen = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        feature = {"name": "prefers-color-scheme", "value": scheme}
        self.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": [feature]})

    def select(self, selector):
        return self.find_element("css selector", selector)

    def tap(self, element, beside=0):
        """Touches the screen at the element's middle, or so many pixels to its right."""
        box = self.execute_script(
            "arguments[0].scrollIntoView({block: 'center'});"
            "return arguments[0].getBoundingClientRect()",
            element,
        )
        point = {"x": box["x"] + box["width"] / 2 + beside, "y": box["y"] + box["height"] / 2}
        for kind, points in (("touchStart", [point]), ("touchEnd", [])):
            self.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    def text(self):
        return self.execute_script("return document.body.innerText")

    def overflow(self):
        """By how many pixels the page, or a table on it, can be scrolled sideways."""
        return self.execute_script(
            "return Math.max(...[...document.querySelectorAll('html, .rows')]"
            ".map(node => node.scrollWidth - node.clientWidth))"
        )

    def lowest_contrast(self):
        return self.execute_script(LOWEST_CONTRAST)

    def requested(self):
        """The addresses that pages asked for since the last call."""
        events = [json.loads(entry["message"])["message"] for entry in self.get_log("performance")]
        return {
            event["params"]["request"]["url"]
            for event in events
            if event["method"] == "Network.requestWillBeSent"
            and not event["params"]["documentURL"].startswith("chrome")
        }
