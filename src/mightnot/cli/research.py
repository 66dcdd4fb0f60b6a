"""From a corpus to a trained, scored and exported model."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from mightnot.cli import options as shared
from mightnot.errors import needs_extra

Data = Annotated[Path, Option(metavar="DIR", help="A corpus folder, as prepare writes it.")]
Out = Annotated[Path, Option(metavar="DIR", help="The folder to write.")]
Split = Annotated[Literal["dev", "test"], Option(help="The split to score.")]
Quick = Annotated[bool, Option("--quick", help="Small samples and no perplexity, for tuning.")]
Perplexity = Annotated[bool, Option(help="Measure perplexity, which needs GPT-2.")]
Examples = Annotated[bool, Option(help="Quote example texts of the corpus in the results.")]


def train(
    recipe: Annotated[str, Argument(help="A shipped recipe, such as cpu/full or smoke, or a TOML file.")],
    data: Data,
    out: Out,
    minutes: Annotated[float | None, Option(metavar="N", help="Train for this long.")] = None,
    steps: Annotated[int | None, Option(min=1, metavar="N", help="Train for this many steps.")] = None,
    epochs: Annotated[float | None, Option(metavar="N", help="Train for this many epochs.")] = None,
    overrides: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a recipe key. May be repeated.")
    ] = None,
    device: shared.Device = None,
    code: shared.Code = None,
    threads: Annotated[int | None, Option(min=1, metavar="N", help="CPU threads to use.")] = None,
    overwrite: shared.Overwrite = False,
) -> None:
    """Train a model. The same command resumes a broken run."""
    from mightnot.cli.messages import say

    with needs_extra("train", "train"):
        from mightnot.training import train

        train(
            recipe,
            data,
            out,
            minutes=minutes,
            steps=steps,
            epochs=epochs,
            overrides=overrides or (),
            device=device,
            threads=threads,
            overwrite=overwrite,
        )
    say(f"the model is in {out}")


def evaluate(
    model: Annotated[str, Argument(help="A model folder.")],
    data: Data,
    out: Out,
    split: Split = "test",
    protocol: Annotated[Literal["paper", "strict", "both"], Option(help="Which measures to take.")] = "both",
    seed: shared.Seed = 0,
    quick: Quick = False,
    perplexity: Perplexity = True,
    examples: Examples = True,
    device: shared.Device = None,
    code: shared.Code = None,
) -> None:
    """Score a model, and write results.json and report.html."""
    from mightnot.cli.display import print_table
    from mightnot.cli.headline import headline
    from mightnot.cli.messages import say

    with needs_extra("train", "evaluate"):
        from mightnot.evaluation import evaluate
        from mightnot.report import write_report

        results = evaluate(
            model,
            data,
            out,
            split=split,
            seed=seed,
            protocols=("paper", "strict") if protocol == "both" else (protocol,),
            perplexity=perplexity,
            quick=quick,
            examples=examples,
            progress=say,
            device=device,
        )
        write_report([results], out / "report.html")
    print_table(*headline(results))
    for note in results["notes"]:
        say(f"note: {note}")
    say(f"wrote {out / 'results.json'} and {out / 'report.html'}")


def report(
    results: Annotated[list[Path], Argument(help="results.json files, or the folders that hold them.")],
    out: Annotated[Path, Option(metavar="FILE", help="An .html page, or .md or .tex tables.")],
) -> None:
    """Set the results of several runs side by side in one page."""
    from mightnot.cli.messages import say

    with needs_extra("train", "report"):
        from mightnot.report import write_report

        write_report(results, out)
    say(f"wrote {out}")


def export(
    model: Annotated[Path, Argument(help="The folder of a trained model.")],
    out: Out,
    overwrite: shared.Overwrite = False,
) -> None:
    """Convert a model to int8 ONNX, which needs no PyTorch."""
    from mightnot.cli.messages import say

    with needs_extra("train", "export"):
        from mightnot.training import export

        folder = export(model, out, overwrite=overwrite)
    say(f"the exported model is in {folder}")
