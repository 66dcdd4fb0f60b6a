import pytest

from mightnot.errors import InputError
from mightnot.evaluation import Judge
from mightnot.evaluation.fluency import LanguageModel
from mightnot.evaluation.tokens import output_tokens
from mightnot.schema.factors import NEGATION
from mightnot.schema.rows import Row


def rows(text, negated, gold, count):
    return [Row(f"{text} {number}", text, {"negated": negated}, "test", gold) for number in range(count)]


def test_unknown_stays_apart_from_the_word_unk():
    assert output_tokens("<unk> Unk isn't <unk> .") == ["<unk>", "unk", "is", "n't", "<unk>", "."]


def test_enough_gold_rows_outvote_any_number_of_weak_ones():
    gold = rows("nothing works", True, True, 200) + rows("it works", False, True, 200)
    judge = Judge(NEGATION, gold + rows("nothing works", False, False, 900) + rows("so", None, True, 5))
    assert judge.fitted_on == {"rows": 400, "gold": 400}
    assert judge.predict(["Nothing works!", "it works"]).tolist() == [1, 0]
    assert judge.score(gold) == {"rows": 400, "precision": 1, "recall": 1, "f1": 1}
    assert judge.score([]) is None


def test_judge_needs_two_classes():
    with pytest.raises(InputError, match="under two classes of negation"):
        Judge(NEGATION, rows("it works", False, True, 3))


def test_surprisal_equals_the_networks_own_loss(tiny_language_model):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    torch.manual_seed(0)
    network = AutoModelForCausalLM.from_pretrained(tiny_language_model)
    torch.nn.init.normal_(network.lm_head.weight)
    language_model = LanguageModel(network, AutoTokenizer.from_pretrained(tiny_language_model))
    ids = torch.tensor([[0, 2, 3, 4]])
    expected = 3 * network(ids, labels=ids).loss.item()

    tallies = language_model.sentence_tallies([["the"] * 70, [], ["the", "<unk>", "never", "."]])
    assert tallies[:, 1].tolist() == [70, 0, 3]
    assert tallies[2, 0] == pytest.approx(expected, rel=1e-5)
    assert language_model.document_tallies([["the"], ["never", "."]])[0] == pytest.approx([expected, 3], rel=1e-5)
    assert language_model.document_tallies([["the"] * 20] * 2)[:, 1].tolist() == [31, 9]


def test_bfloat16_keeps_the_perplexity_of_logits_far_from_zero(tiny_language_model):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    sentences = [["the", noun, "never", "see", "."][: 2 + size] for noun in ("cats", "owls") for size in range(4)]
    found = []
    for bfloat16 in (False, True):
        torch.manual_seed(0)
        network = AutoModelForCausalLM.from_pretrained(tiny_language_model)
        network.lm_head.weight = torch.nn.Parameter(torch.randn(50, 8) / 2 + 300 * torch.randn(8))
        language_model = LanguageModel(network, AutoTokenizer.from_pretrained(tiny_language_model), bfloat16)
        found.append(language_model.sentence_tallies(sentences))
    assert found[1] == pytest.approx(found[0], rel=0.01)
