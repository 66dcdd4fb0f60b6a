from mightnot.corpus.store import load_corpus
from mightnot.evaluation import evaluate
from mightnot.metrics import bleu
from mightnot.model import load
from mightnot.report import write_report
from mightnot.text.tokens import paper_tokens
from mightnot.training import train


def test_a_model_folder_is_scored_and_reported(smoke_model, toy_corpus, tmp_path):
    results = evaluate(smoke_model, toy_corpus, tmp_path, quick=True)
    model = load(smoke_model)
    texts = [row.text for row in load_corpus(toy_corpus).splits["test"]]
    expected = bleu([text.split() for text in model.reconstruct(texts)], list(map(paper_tokens, texts)))

    found = results["strict"]["reconstruction"]["test"]
    assert found["rows"] == len(texts)
    assert abs(found["self_bleu"] - expected) < 1e-5
    assert results["training"]["steps"] == model.training["steps"]
    write_report([tmp_path], tmp_path / "report.html")
    assert 'alt="Training curves"' in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_pretrained_encoder_under_the_lstm_decoder_is_scored(tiny_bert, toy_corpus, tmp_path):
    encoder = ["encoder.kind=pretrained", f"encoder.source='{tiny_bert}'", "decoder.tie_embeddings=false"]
    model = train("smoke", toy_corpus, tmp_path, steps=3, overrides=encoder, device="cpu", progress=False)
    strict = evaluate(model, toy_corpus, quick=True, protocols="strict")["strict"]
    assert strict["consistency"]["negation"]["second"]["rows"] == strict["rows"]
    assert {"success", "bleu"} <= strict["flips"]["negation"]["add"].keys()
    assert strict["informativeness"]["content"]["negation"]["mlp"]["f1"] > 0
    assert "content" in strict["length"]["test"]
