"""Starts Firefox or WebKit. Selenium is given each driver's path, so it never looks for one online."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver

INSTALL = {
    "firefox-esr": "sudo apt install firefox-esr",
    "geckodriver": "conda install -c conda-forge geckodriver",
    "WebKitWebDriver": "sudo apt install webkit2gtk-driver",
    "Xvfb": "sudo apt install xvfb",
}

# No telemetry, studies, updates or block lists. Whatever is left cannot look up a host.
QUIET_FIREFOX = {
    "app.normandy.enabled": False,
    "app.update.disabledForTesting": True,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.downloads.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "browser.search.update": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "datareporting.usage.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "toolkit.telemetry.unified": False,
}


def program(name, *other_names):
    for found in filter(None, map(shutil.which, [name, *other_names])):
        return found
    return pytest.exit(f"{name} is not on the PATH. To install it: {INSTALL[name]}", returncode=1)


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in QUIET_FIREFOX.items():
        options.set_preference(name, value)
    environment = os.environ | {"MOZ_CRASHREPORTER_DISABLE": "1"}
    service = webdriver.FirefoxService(program("geckodriver"), env=environment)
    with webdriver.Firefox(options, service) as driver:
        yield driver


@contextmanager
def hidden_screen():
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1600x1200x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


@contextmanager
def webkit():
    """WebKitGTK's MiniBrowser, which has no headless mode, and no telemetry or updater to turn off."""
    path = program("WebKitWebDriver")
    with hidden_screen() as display:
        # With no graphics card, compositing takes most of the processor.
        settings = {"DISPLAY": display, "GDK_BACKEND": "x11", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        environment = os.environ | settings
        with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(path, env=environment)) as driver:
            yield driver


BROWSERS = {"firefox": firefox, "webkit": webkit}
