"""A reader in a browser that Selenium drives, with a server of their own."""

import threading
from functools import partial
from http.server import ThreadingHTTPServer
from urllib.parse import urlencode

from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from glassloom.commands.serve.server import Handler

PATIENCE = 180


class Stoppable(Handler):
    def do_GET(self):  # noqa: N802
        if self.server.down:
            self.close_connection = True
        else:
            super().do_GET()


class Visitor:
    """The server has a new port, and so the browser has kept nothing of this site."""

    def __init__(self, driver, folder):
        self.driver = driver
        handler = partial(Stoppable, directory=str(folder.parent))
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        self.server.down = False
        threading.Thread(target=self.server.serve_forever, args=[0.02], daemon=True).start()
        self.root = f"http://127.0.0.1:{self.server.server_port}/{folder.name}/"

    def evaluate(self, function, *arguments):
        return self.driver.execute_script(f"return ({function})(...arguments)", *arguments)

    def wait(self, condition, failure):
        return WebDriverWait(self.driver, PATIENCE, 0.25).until(lambda _: condition(), failure)

    def visible(self, selector):
        script = "(selector) => [...document.querySelectorAll(selector)].find((e) => e.checkVisibility())"
        return self.evaluate(script, selector)

    def find(self, selector):
        return self.wait(lambda: self.visible(selector), f"Nothing like {selector} appeared.")

    def says(self, selector):
        return self.evaluate("(selector) => document.querySelector(selector)?.textContent ?? ''", selector)

    def hear(self, selector, words):
        self.wait(lambda: words in self.says(selector), f"{selector} never said “{words}”.")

    def settle(self):
        self.evaluate("() => new Promise(requestAnimationFrame)")
        busy = partial(self.driver.find_elements, By.CSS_SELECTOR, "[aria-busy=true]")
        self.wait(lambda: not busy(), "A figure stayed busy.")

    def open(self, address, **settings):
        self.driver.get("about:blank")  # or else a new fragment would not load the page again
        self.driver.get(self.root + address + (f"#{urlencode(settings)}" if settings else ""))
        self.settle()

    def follow(self, address, **settings):
        """Goes by a link, which keeps Python running."""
        script = """(href) => {
            document.querySelector("main").classList.add("left");
            document.body.appendChild(Object.assign(document.createElement("a"), {href})).click();
        }"""
        self.evaluate(script, f"{self.root}{address}#{urlencode(settings)}")
        self.find("main:not(.left)")
        self.settle()

    def click(self, selector):
        target = self.find(selector)
        self.evaluate("(target) => target.scrollIntoView({block: 'center', behavior: 'instant'})", target)
        target.click()

    def type(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def stop_server(self):
        self.server.down = True  # for connections that are already open
        self.server.shutdown()
        self.server.server_close()
