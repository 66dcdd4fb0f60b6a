from mightnot.text.tokens import paper_tokens
from mightnot.text.vocabulary import END, UNKNOWN, Vocabulary


def test_the_papers_tokens():
    assert " ".join(paper_tokens("It DOESN’T fit, it's 3x too-small!")) == "it does n't fit it's x too small !"
    assert paper_tokens("i ca n't .") == paper_tokens("I can't.")


def test_rare_words_are_unknown_and_stay_so_when_encoded_again():
    vocabulary = Vocabulary.of(["unk red unk red hat"], size=2)
    ids = vocabulary.ids("red hat unk")
    assert (ids[1], ids[-1]) == (UNKNOWN, END)
    assert vocabulary.text(ids[:-1]) == "red <unk> unk"
    assert vocabulary.ids("red <unk> unk") == ids
