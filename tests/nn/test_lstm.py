import pytest
import torch

from mightnot.nn import lstm
from mightnot.nn.batch import pack_tokens
from mightnot.schema.recipe import LstmConfig
from mightnot.text.vocabulary import END, START, UNKNOWN

SENTENCES = [[3, 4, END], [5, 6, 7, 3, 4, END], [END], [7, 7, 7, END]]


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
    torch.testing.assert_close(decoder.loss(pack_tokens(SENTENCES, torch.device("cpu")), z), expected)


def test_word_dropout_replaces_whole_words_and_spares_the_start():
    torch.manual_seed(0)
    dropped = lstm.drop_words(torch.tensor([START, 9] * 1000), 0.3)
    assert set(dropped[::2].tolist()) == {START}
    assert set(dropped[1::2].tolist()) == {9, UNKNOWN}
    assert (dropped == UNKNOWN).sum() / 1000 == pytest.approx(0.3, abs=0.05)
