import asyncio
import copy
import os
import pickle

import pytest
from langchain_classic.retrievers import ContextualCompressionRetriever
from langchain_core.documents import Document
from langchain_core.runnables import RunnableLambda

from mightnot.errors import InputError, UnsupportedError
from mightnot.integrations.langchain import MightnotReranker

OPEN, CLOSED, OTHER = "The shop is open.", "The shop is not open.", "My cat likes fish."


@pytest.fixture(autouse=True)
def no_tracing(monkeypatch):
    """A developer's own settings would send these runs to LangSmith."""
    for name in [name for name in os.environ if name.startswith(("LANGCHAIN_", "LANGSMITH_"))]:
        monkeypatch.delenv(name)


@pytest.fixture
def documents():
    scores = {OTHER: 0.1, OPEN: 0.9, CLOSED: 0.8}
    return [Document(text, id=f"d{at}", metadata={"bm25": scores[text]}) for at, text in enumerate(scores)]


def texts(documents):
    return [document.page_content for document in documents]


def test_the_retrievers_order_stands_but_for_contradictions(model, documents):
    before = copy.deepcopy(documents)
    found = MightnotReranker(model=model).compress_documents(documents, CLOSED)
    assert [one.id for one in found] == ["d0", "d2", "d1"]
    assert [one.metadata["relation"] for one in found] == ["unrelated", "agrees", "contradicts"]
    evidence = model.rerank(CLOSED, [CLOSED])[0].to_dict()["evidence"]
    assert found[1].metadata == {"bm25": 0.8, "score": 0.5, "relation": "agrees", "evidence": evidence}
    assert documents == before


def test_scores_from_the_metadata_and_top_n(model, documents):
    reranker = MightnotReranker(model=model, score_key="bm25", top_n=2)
    found = reranker.compress_documents(documents, CLOSED)
    assert [(one.page_content, one.metadata["score"]) for one in found] == [(CLOSED, 0.9), (OPEN, 0.8)]
    assert pickle.loads(pickle.dumps(reranker)).compress_documents(documents, CLOSED) == found
    assert reranker.compress_documents([], CLOSED) == []


def test_no_metadata_is_overwritten(model, documents):
    documents[0].metadata |= {"score": "five stars", 7: "a key that is no string"}
    with pytest.warns(UserWarning, match="mightnot_score"):
        found = MightnotReranker(model=model).compress_documents(documents, CLOSED)
    assert found[0].metadata.items() >= documents[0].metadata.items()
    assert [one.metadata["mightnot_score"] for one in found] == [1, 1 / 2, 1 / 3]


def test_inside_a_compression_retriever(documents):
    retriever = ContextualCompressionRetriever(
        base_compressor=MightnotReranker(top_n=1), base_retriever=RunnableLambda(lambda _: documents[1:])
    )
    assert texts(retriever.invoke(CLOSED)) == [CLOSED]
    assert texts(asyncio.run(retriever.ainvoke(OPEN))) == [OPEN]


def test_mistakes(model, documents, pytestconfig):
    with pytest.raises(InputError, match="document 0 has no 'cosine'"):
        MightnotReranker(model=model, score_key="cosine").compress_documents(documents, CLOSED)
    with pytest.raises(UnsupportedError, match="needs a comparer"):
        MightnotReranker(model=pytestconfig.rootpath / "tests/formats/v2/exported")
    for name, value in {"top_n": 0, "top_k": 3, "segment": "words"}.items():
        with pytest.raises(ValueError, match=name):
            MightnotReranker(model=model, **{name: value})
