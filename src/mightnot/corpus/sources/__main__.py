"""Print each public data set's use, credit, terms and address."""

from mightnot.corpus.sources import all_sources

for source in all_sources():
    print(f"{source.name}: {source.use}\n  Credit: {source.credit}\n  Terms: {source.terms}\n  From: {source.url}")
