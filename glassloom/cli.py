"""The command line. Each command imports what it needs, so that none waits for the others."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from .errors import explained
from .folders import default_out, find_book, open_book
from .paths import authored, console

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)

Out = Annotated[
    Path | None, typer.Option(help="The folder that the site is written to.", show_default="dist")
]
Book = Annotated[
    Path | None, typer.Option(help="A folder with your own chapters/ and, if you like, instruments/.")
]


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if (problem := explained(error, authored())) is None:
            raise
        console.print(f"Error: {problem}", style="red")
        raise typer.Exit(1) from None


@app.callback(invoke_without_command=True)
def main(context: typer.Context) -> None:
    """Glass Loom: a book on transformers whose figures are real models. With no command, builds it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal can show every text
    if context.invoked_subcommand is None:
        build()


@app.command()
def build(out: Out = None, book: Book = None) -> None:
    """Write the site."""
    with plain_errors():
        from .builder import build_site

        book = open_book(book)
        build_site(out or default_out(book), book)


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other devices in.")] = "127.0.0.1",
    out: Out = None,
    book: Book = None,
) -> None:
    """Build the site, serve it, and refresh the open page whenever a source is saved."""
    with plain_errors():
        from .commands.serve.live import serve_site

        book = find_book(book)
        serve_site(book, out or default_out(book), host, port)


@app.command()
def new(name: Annotated[str, typer.Argument(help="For example: my-idea")], book: Book = None) -> None:
    """Write a working instrument and its test, to make your own."""
    with plain_errors():
        from .commands.new import write_instrument

        print(write_instrument(name, book))


@app.command(add_help_option=False)
def run(
    context: typer.Context,
    instrument: Annotated[str | None, typer.Argument(help="Leave it out to list them all.")] = None,
    settings: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...")] = None,
    out: Annotated[Path | None, typer.Option(help="Write the figure to this .html file instead.")] = None,
    book: Book = None,
    describe: Annotated[bool, typer.Option("--help", help="Show this, or an instrument's settings.")] = False,
) -> None:
    """Run one instrument and print its result as JSON."""
    if describe and instrument is None:
        print(context.get_help())
        return
    with plain_errors():
        from .commands.describe import description, listing
        from .commands.run import as_json

        open_book(book)
        if instrument is None:
            print(listing())
        elif describe:
            print(description(instrument))
        elif out:
            from .commands.figure_file import write_figure

            write_figure(instrument, settings or [], out)
            console.print(f"Wrote {out}.")
        else:
            print(as_json(instrument, settings or []))


@app.command("zip")
def zip_site(
    out: Annotated[Path, typer.Option(help="The file to write.")] = Path("glass-loom.zip"), book: Book = None
) -> None:
    """Write the site as one zip, for a school's server or a memory stick."""
    with plain_errors():
        from .commands.zip import SERVE, write_zip

        write_zip(open_book(book), out)
        console.print(f"Wrote {out} ({out.stat().st_size / 1e6:.0f} MB). Unzip it, and in its folder run:")
        print(SERVE)
