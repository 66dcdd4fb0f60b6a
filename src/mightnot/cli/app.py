"""The tree of commands."""

from typing import Annotated

import typer

from mightnot.cli import assess, generate, prepare, reproduce, rerank, research, rewrite, serve, use

# Plain help, because importing rich would double the time that it takes.
app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"mightnot {version('mightnot')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Detect, rewrite and disentangle negation and uncertainty in English text."""


app.command()(use.analyze)
app.command()(assess.assess)
app.command()(rewrite.rewrite)
app.command()(rewrite.flip)
app.command()(use.encode)
app.command()(use.compare)
app.command()(rerank.rerank)
app.command()(prepare.prepare)
app.command()(research.train)
app.command()(research.evaluate)
app.command()(research.report)
app.command()(reproduce.reproduce)
app.command()(research.export)
app.command()(serve.serve)
app.add_typer(generate.app, name="generate")
