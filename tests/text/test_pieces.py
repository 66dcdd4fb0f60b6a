from types import SimpleNamespace

from tokenizers import Tokenizer, models

from mightnot.text.pieces import PieceTokenizer
from mightnot.text.words import split_words


def test_only_the_start_of_a_huge_word_goes_to_the_library():
    vocabulary = {"[CLS]": 0, "[SEP]": 1, "[UNK]": 2}
    tokenizer, lengths = PieceTokenizer(Tokenizer(models.WordPiece(vocabulary)).to_str()), []
    tokenizer._tokenizer = SimpleNamespace(
        encode=lambda form, **_: lengths.append(len(form)) or SimpleNamespace(ids=[])
    )
    assert tokenizer.pieces(split_words("." * 50_000)).ids == [0, 2, 1]
    assert lengths == [1000]
