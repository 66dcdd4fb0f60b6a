"""The paper's experiments in one command."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from mightnot.cli.options import Code, Device
from mightnot.cli.research import Examples, Out, Perplexity, Quick, Split
from mightnot.errors import needs_extra


def reproduce(
    corpus: Annotated[str, Argument(help="sfu-amazon, or sfu-yelp for appendix D.")],
    out: Out,
    seeds: Annotated[int, Option(min=1, metavar="N", help="Train each objective with seeds 0 to N-1.")] = 1,
    only: Annotated[
        list[str] | None,
        Option(
            "--only",
            "--recipe",
            metavar="NAME",
            help="Train only this: one of the family, such as inf or full, or a TOML file. May be repeated.",
        ),
    ] = None,
    recipes: Annotated[Literal["cpu", "cpu-paper", "paper"], Option(help="The family of recipes.")] = "cpu",
    steps: Annotated[
        int | None, Option(min=1, metavar="N", help="Steps for each model; by default the family's budget.")
    ] = None,
    overrides: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a key of every recipe. May be repeated.")
    ] = None,
    grid: Annotated[
        list[str] | None,
        Option(metavar="KEY=A,B", help="Train each recipe with each value. Several give every combination."),
    ] = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="The corpus, if it is already prepared.")] = None,
    split: Split = "test",
    quick: Quick = False,
    perplexity: Perplexity = True,
    examples: Examples = True,
    rescore: Annotated[bool, Option("--rescore", help="Replace results that were scored with other options.")] = False,
    jobs: Annotated[
        int | None, Option(min=1, metavar="N", help="Models at a time; by default one for each GPU or core.")
    ] = None,
    device: Device = None,
    code: Code = None,
) -> None:
    """Train and score the paper's five models, or your own. The same command resumes."""
    from mightnot.cli.display import print_table
    from mightnot.cli.messages import say

    with needs_extra("train", "reproduce"):
        from mightnot.cli.headline import comparison
        from mightnot.report.published import RECIPES
        from mightnot.reproduction import reproduce

        report = reproduce(
            corpus,
            out,
            seeds=seeds,
            objectives=[name for names in only for name in _names(names)] if only else RECIPES,
            recipes=recipes,
            steps=steps,
            overrides=overrides or (),
            grid=grid or (),
            data=data,
            split=split,
            quick=quick,
            perplexity=perplexity,
            examples=examples,
            rescore=rescore,
            jobs=jobs,
            device=device,
            progress=say,
        )
    print_table(*comparison(out))
    say(f"wrote {report}")


def _names(given: str) -> list[str]:
    return [given] if Path(given).is_file() else [name.strip() for name in given.split(",")]
