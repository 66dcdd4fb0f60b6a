"""HTML, Markdown and LaTeX reports, made from results files alone."""

from mightnot.errors import needs_extra

with needs_extra("train", "a report"):
    from mightnot.report.page import write_report

__all__ = ["write_report"]
