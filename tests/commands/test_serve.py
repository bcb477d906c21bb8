"""`serve`, without a browser."""

import gzip
import re
import signal
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from glassloom.book.rendering import render
from glassloom.builder import Builder


def get(server, path, **headers):
    with closing(HTTPConnection(urlsplit(server).netloc)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_it_listens_on_this_computer_and_serves_nothing_outside_the_site(author):
    author.write("dist/.private", "Its favourite")
    (author.book / "dist" / "link.txt").symlink_to(author.chapter)
    (author.book / "dist" / "linked").symlink_to(author.book / "chapters")
    (author.book / "dist" / "unlisted").mkdir()
    server = author.serve("--book=.")
    assert urlsplit(server).hostname == "127.0.0.1"
    assert [get(server, path)[0] for path in ("/chapters/guesses/", "/chapters/guesses")] == [200, 301]
    outside = [f"/{up}chapters/01-guesses.md" for up in ("../", "%2e%2e/", "..%2f", "assets/../../")]
    for path in [
        *outside,
        "/link.txt",
        "/linked/01-guesses.md",
        "/.private",
        "/unlisted/",
        "/%00",
        "/" + "x" * 999,
    ]:
        status, text = get(server, path)
        assert (status, "Its favourite" in text) == (404, False), path

    assert "live.js" in get(server, "/")[1]
    assert get(server, "/", **{"Sec-Fetch-Dest": "empty"})[1].encode() == author.site()["index.html"]
    assert "Try another --port" in author.run("serve", f"--port={urlsplit(server).port}", fails=True)
    author.servers[0].send_signal(signal.SIGINT)
    assert author.servers[0].wait() == 0


def test_text_is_sent_compressed(author):
    server = author.serve("--book=.")
    for name in ("search.json", "licences.txt"):
        with urlopen(Request(server + name, headers={"Accept-Encoding": "gzip"})) as response:
            assert response.headers["Content-Encoding"] == "gzip"
            assert gzip.decompress(response.read()) == (author.book / "dist" / name).read_bytes()


def test_a_mistake_in_any_source_is_located_and_the_server_stays_up(author, checkout):
    author.environment["PYTHONPATH"] = str(checkout)
    server = author.serve("--book=.")
    for file, old, new in [
        ("templates/base.html", "</head>", "{% iff %}</head>"),
        ("templates/chapter.html", "document.number", "document.numbr"),
        ("site/css/theme.css", "--paper:", "}} --paper:"),
        ("site/js/lib/dom.js", "export const all", "export cons all"),
        ("instruments/kit/words.py", "def percent", "de percent"),
    ]:
        place = author.edit(checkout / file, old, new)
        author.hear(re.escape(place))
        assert get(server, "/chapters/guesses/")[0] == 200
        author.edit(checkout / file, new, old)
        author.hear("Wrote")
    assert "Traceback" not in author.heard


def test_an_endless_core_is_ended_by_the_next_save(author):
    author.serve("--book=.")
    endless = "print('spinning', flush=True); __import__('time').sleep(9999); tokens ="
    author.edit(author.instrument, "tokens =", endless)
    author.hear("spinning")
    author.edit(author.instrument, endless, "tokens =")
    author.hear("Wrote")


def test_a_warm_builder_draws_only_the_pages_that_an_edit_reaches(author, monkeypatch):
    author.chapter.unlink()
    author.instrument.unlink()
    files = [author.write(f"chapters/{n}-part{n}.md", f"# Part {n}\n\nSome words.\n") for n in range(1, 31)]
    author.edit(files[0], "words", "[words](chapter:part30) and a [word](term:loom)")
    glossary = author.write("chapters/glossary.md", "# Words\n\nMine.\n\n### Loom\nA frame.\n")
    drawn, builder = [], Builder(author.book)
    monkeypatch.setattr(
        "glassloom.builder.render", lambda page, *rest: drawn.append(page.name) or render(page, *rest)
    )

    def rebuilt():
        drawn.clear()
        warm, count = builder.build(), len(drawn)
        assert warm.pages == Builder(author.book).build().pages
        return drawn[:count]

    assert len(rebuilt()) == len(set(drawn))
    author.edit(files[5], "# Part 6\n\nSome", "# Six\n\nOther")
    assert rebuilt() == ["part6"]
    files[-1].rename(files[-1].with_name("part30.md"))
    assert rebuilt() == ["part1", "part30"]
    author.edit(glossary, "A frame", "A machine")
    assert "part1" in rebuilt()
