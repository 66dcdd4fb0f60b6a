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


CORPUS = ["The lamps don't work!", "the lamp works , it's a working lamp .", "Unworkable lamps?"] * 3


def test_pieces_spell_unseen_words_and_join_into_the_papers_tokens():
    vocabulary, text = Vocabulary(Vocabulary.of_pieces(CORPUS, 40).tokens), "It isn't the worst palm, it's a plate!"
    ids = vocabulary.ids(text)[:-1]
    assert UNKNOWN not in ids and len(ids) > len(paper_tokens(text))
    assert vocabulary.text(ids) == " ".join(paper_tokens(text))
    assert len(vocabulary.ids("lamp")) == 2 and len(vocabulary) <= 43


def test_any_run_of_pieces_is_written_as_the_papers_tokens():
    vocabulary = Vocabulary.of_pieces(CORPUS, 40)
    assert vocabulary.text(map(vocabulary.tokens.index, "s.a▁▁in't▁")) == "s . a i n't"


def test_pieces_are_learned_alike_each_time():
    assert len({tuple(Vocabulary.of_pieces(CORPUS, 30).tokens) for _ in range(10)}) == 1


def test_pieces_read_an_accent_alike_however_it_is_stored():
    joined, apart = "a na\u00efve caf\u00e9", "a nai\u0308ve cafe\u0301"
    vocabulary = Vocabulary.of_pieces([apart], 30)
    assert vocabulary.ids(apart) == vocabulary.ids(joined)
    assert vocabulary.text(vocabulary.ids(apart)[:-1]) == joined
