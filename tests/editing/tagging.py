from mightnot.editing.tags import apply_tags
from mightnot.text.words import split_words


def edited(text, tags):
    words = split_words(text)
    spelled = [word.text for word in words]
    return apply_tags(text, words, {spelled.index(word): tag for word, tag in tags.items()})
