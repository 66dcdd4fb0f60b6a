from mightnot.editing.tags import apply_tags
from mightnot.text.words import split_words


def edited(text, tags, apply=apply_tags, **options):
    words = split_words(text)
    spelled = [word.text for word in words]
    return apply(text, words, {spelled.index(word): tag for word, tag in tags.items()}, **options)
