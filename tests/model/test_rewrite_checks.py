"""An edit is read again before it is accepted. The search is replaced, so that each test chooses what is proposed."""

import pytest

import mightnot
from mightnot.editing.mends.tag_search import Proposal, TagSearch
from mightnot.model import judging


@pytest.fixture(scope="module", params=[True, False], ids=["rewriter", "decoder"])
def model(request):
    loaded = mightnot.load()
    loaded.judges = request.param
    return loaded


@pytest.fixture
def propose(monkeypatch):
    def replace_search(*texts):
        monkeypatch.setattr(TagSearch, "propose", lambda *_, **__: ([Proposal(text, 1.0) for text in texts], None))
        monkeypatch.setattr(judging, "likeliest_edits", lambda *_: ((text, 0.0) for text in texts))

    return replace_search


@pytest.mark.parametrize(
    ("text", "target", "proposal", "reason"),
    [
        ("The lid fits.", {"negated": True}, "The lid probably doesn't fit.", "change the uncertainty too"),
        ("The lid might not fit.", {"uncertain": False}, "The lid fits.", "change the negation too"),
        ("I can't swim.", {"negated": False}, "I can probably swim.", "change the uncertainty too"),
        ("The lid fits.", {"negated": True}, "The lid fits well.", "changes the negation"),
    ],
)
def test_an_edit_that_moves_the_wrong_factor_is_refused(model, propose, text, target, proposal, reason):
    propose(proposal)
    result = model.rewrite(text, **target)
    assert (result.status, result.rewrite) == ("refused", text)
    assert reason in result.reason


def test_the_next_proposal_is_tried_after_one_that_moves_the_other_factor(model, propose):
    propose("The lid probably doesn't fit.", "The lid doesn't fit.")
    assert model.rewrite("The lid fits.", negated=True).rewrite == "The lid doesn't fit."


@pytest.mark.parametrize(
    ("text", "proposal"),
    [
        ("I can swim.", "I can't swim."),
        ("I'd buy it again.", "I wouldn't buy it again."),
        ("It comes in red or blue.", "It doesn't come in red or blue."),
        ("It fits either a cup or a mug.", "It doesn't fit either a cup or a mug."),
    ],
)
def test_a_cue_that_counts_in_one_polarity_only_does_not_refuse_the_edit(model, propose, text, proposal):
    propose(proposal)
    assert model.rewrite(text, negated=True).rewrite == proposal
