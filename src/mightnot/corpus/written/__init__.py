"""Model-labelled rows made from templates, for kinds of sentence that the public corpora lack."""

from mightnot.corpus.written.templates import SOURCE, write_rows

__all__ = ["SOURCE", "write_rows"]
