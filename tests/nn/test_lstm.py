import pytest
import torch

from mightnot.nn import lstm
from mightnot.nn.batch import Batch, pack_tokens
from mightnot.schema.recipe import BiLstmConfig, LstmConfig
from mightnot.text.vocabulary import END, START, UNKNOWN

SENTENCES = [[3, 4, END], [5, 6, 7, 3, 4, END], [END], [7, 7, 7, END]]


def test_an_impossible_token_is_never_drawn():
    assert set(lstm.draw(torch.tensor([[0.0, 0.5, 0.0, 0.5, 0.0]]).repeat(2000, 1)).tolist()) == {1, 3}


def stepwise_loss(decoder, z, fed):
    total = 0.0
    for sentence, latent in zip(SENTENCES, z[:, None], strict=True):
        state, previous = decoder.start(latent), START
        for token in sentence:
            logits, state = decoder.step(torch.tensor([previous]), latent, state)
            total -= logits.log_softmax(1)[0, token]
            previous = fed(token, logits)
    return total


@pytest.mark.parametrize("feed_latents", [False, True])
@pytest.mark.parametrize("teacher_forcing", [1.0, 0.0])
def test_the_packed_loss_equals_one_sentence_and_one_step_at_a_time(monkeypatch, feed_latents, teacher_forcing):
    monkeypatch.setattr(lstm, "draw", lambda probabilities: probabilities.argmax(1))
    torch.manual_seed(0)
    config = LstmConfig(embedding_size=6, hidden_size=5, teacher_forcing=teacher_forcing, feed_latents=feed_latents)
    decoder, z = lstm.LstmDecoder(config, words=8, latent_size=3), torch.randn(4, 3)
    expected = stepwise_loss(decoder, z, lambda token, logits: token if teacher_forcing else int(logits.argmax()))
    loss = decoder.loss(pack_tokens(SENTENCES, torch.device("cpu")), z)
    torch.testing.assert_close(loss, expected)
    torch.testing.assert_close(*(torch.autograd.grad(one, list(decoder.parameters())) for one in (loss, expected)))


def test_a_hidden_word_reaches_the_decoder_as_the_unknown_token():
    torch.manual_seed(0)
    decoder, z = lstm.LstmDecoder(LstmConfig(embedding_size=6, hidden_size=5), 8, 3), torch.randn(4, 3)
    tokens = pack_tokens(SENTENCES, torch.device("cpu"), [[token == 7 for token in ids] for ids in SENTENCES])
    expected = stepwise_loss(decoder, z, lambda token, _: UNKNOWN if token == 7 else token)
    torch.testing.assert_close(decoder.loss(tokens, z), expected)


@pytest.mark.parametrize("training", [True, False])
def test_embedding_dropout_takes_elements_in_training_and_never_a_word_or_the_latents(monkeypatch, training):
    torch.manual_seed(0)
    read, run = [], lstm.run_lstm
    monkeypatch.setattr(lstm, "run_lstm", lambda *given: read.append(given[1]) or run(*given))
    settings = {"embedding_size": 200, "hidden_size": 5, "embedding_dropout": 0.5}
    tokens = pack_tokens(SENTENCES, torch.device("cpu"))
    lstm.BiLstmEncoder(BiLstmConfig(**settings), lstm.WordEmbedding(8, 200)).train(training)(Batch(4, source=tokens))
    lstm.LstmDecoder(LstmConfig(**settings, feed_latents=True), 8, 3).train(training).loss(tokens, torch.ones(4, 3))
    for inputs in read:
        assert (inputs[:, :200] == 0).float().mean(1).tolist() == pytest.approx([training / 2] * 14, abs=0.15)
    assert (read[1][:, 200:] == 1).all()


@pytest.mark.parametrize(("mixed", "error"), [(False, 1e-4), (True, 0.05)])
def test_the_fused_gradients_equal_autograds_at_a_size_that_takes_the_fast_products(mixed, error):
    torch.manual_seed(0)
    decoder = lstm.LstmDecoder(LstmConfig(embedding_size=128, hidden_size=128), 3000, 3)
    z = torch.randn(4, 3)
    expected = 0.0
    for ids, latent in zip(SENTENCES, z[:, None], strict=True):
        states, _ = decoder.lstm(decoder.embedding(torch.tensor([START, *ids[:-1]]))[:, None], decoder.start(latent))
        expected += torch.nn.functional.cross_entropy(decoder.output(states[:, 0]), torch.tensor(ids), reduction="sum")
    with torch.autocast("cpu", torch.bfloat16, enabled=mixed):
        loss = decoder.loss(pack_tokens(SENTENCES, torch.device("cpu")), z)
    assert loss.item() == pytest.approx(expected.item(), rel=error)
    gradients = (torch.autograd.grad(total / 3, list(decoder.parameters())) for total in (loss, expected))
    for ours, theirs in zip(*gradients, strict=True):
        assert (ours - theirs).norm() < error * theirs.norm()
