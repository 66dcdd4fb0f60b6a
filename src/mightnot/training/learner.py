"""The network with its objectives and optimisers: one step of learning."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from mightnot.errors import RecipeError
from mightnot.nn.batch import Batch
from mightnot.nn.featurizer import Featurizer
from mightnot.nn.matmul import has_fast_bfloat16
from mightnot.nn.vae import Inference, Vae
from mightnot.objectives.base import CriticObjective, Forward, Objective, Term, all_terms
from mightnot.schema.assets import Assets
from mightnot.schema.recipe import PretrainedConfig, Recipe, TrainingConfig
from mightnot.schema.rows import Row
from mightnot.storage.folder import open_folder
from mightnot.storage.weights import read_weights
from mightnot.training.flipping import Flipper
from mightnot.training.objectives import RunContext, build_objectives
from mightnot.training.rehearsal import Rehearsal
from mightnot.training.team import ALONE, Team
from mightnot.training.whitening import WhitenedMomentum

OPTIONAL_PARTS = ("words.", "screen.", "rewriter.", "comparer.")


def learning_rate_factor(config: TrainingConfig, progress: float) -> float:
    """A linear rise over the first `warmup` of the run, and a linear fall over the last `decay`."""
    rise = 0.02 + progress / config.warmup if config.warmup else 1.0
    fall = 0.01 + (1 - progress) / config.decay if config.decay else 1.0
    return min(1.0, rise, fall)


def total(terms: dict[str, Term]) -> Tensor:
    return torch.stack([term.weight * term.value for term in terms.values()]).sum()


class _Pass(nn.Module):
    """DistributedDataParallel needs all use of the parameters inside one call."""

    def __init__(self, vae: Vae) -> None:
        super().__init__()
        self.vae = vae

    def forward(self, work: Callable[[], dict[str, Tensor]]) -> dict[str, Tensor]:
        return work()


class Learner:
    def __init__(self, recipe: Recipe, assets: Assets, device: torch.device, team: Team = ALONE) -> None:
        torch.manual_seed(recipe.seed)
        self.recipe, self.team = recipe, team
        self.flipper = Flipper(recipe) if recipe.training.flipped_share else None
        rehearses = recipe.objectives.anchor.weight and recipe.decoder.kind == "edit"
        rehearses = rehearses and not recipe.training.only
        self.rehearsal = Rehearsal(recipe.seed, bool(recipe.words.labels)) if rehearses else None
        self.featurizer = Featurizer(recipe, assets, device)
        precision = recipe.training.precision
        mixed = has_fast_bfloat16(device) if precision == "auto" else precision == "bfloat16"
        self.vae = Vae(recipe, assets, mixed).to(device)
        self._freeze()
        self._pass = team.parallel(_Pass(self.vae))
        self.objectives = {name: objective.to(device) for name, objective in self._objectives(assets).items()}
        self.critics = {name: one for name, one in self.objectives.items() if isinstance(one, CriticObjective)}
        allies = (one for name, one in self.objectives.items() if name not in self.critics)
        # An objective that is no critic, such as one with a projection head, learns together with the VAE.
        self._allied = [weight for one in allies for weight in one.parameters() if weight.requires_grad]
        self._vae_optimizers = self._optimizers_of_vae()
        self.optimizers = self._vae_optimizers | {
            name: torch.optim.Adam(critic.parameters(), critic.learning_rate, fused=True)
            for name, critic in self.critics.items()
        }
        self._groups = [(group, group["lr"]) for one in self._vae_optimizers.values() for group in one.param_groups]

    def _freeze(self) -> None:
        """These are trained in runs of their own."""
        for part in filter(None, (self.vae.rewriter, self.vae.comparer)):
            part.requires_grad_(False)

    def _enter_training(self) -> None:
        self.vae.train()

    def _objectives(self, assets: Assets) -> dict[str, Objective]:
        device, start = self.featurizer.device, partial(self.starting_model, assets)
        return build_objectives(
            RunContext(self.recipe, assets, device=device, mixed=self.vae.mixed, starting_model=start)
        )

    def starting_model(self, assets: Assets) -> Vae:
        start = Vae(self.recipe, assets, self.vae.mixed)
        self.load_start(start)
        return start.to(self.featurizer.device)

    def load_start(self, vae: Vae) -> None:
        """A recipe may add word labels, a screen, a rewriter or a comparer to its starting model, or leave them out."""
        start = self.recipe.training.start_from
        own, stored = vae.weights(), read_weights(open_folder(start))
        added = {name: tensor for name, tensor in own.items() if name.startswith(OPTIONAL_PARTS)}
        kept = {name: tensor for name, tensor in stored.items() if name in own or not name.startswith(OPTIONAL_PARTS)}
        for name in kept.keys() & {"rewriter.tags.weight", "rewriter.tags.bias"}:
            # A new tag starts as the average one, which is unlikely everywhere; a random one would not be.
            average = kept[name].mean(0, keepdim=True)
            kept[name] = torch.cat([kept[name], average.expand_as(own[name][len(kept[name]) :])])
        try:
            vae.load_weights(added | kept)
        except ValueError:
            raise RecipeError(f"the weights of {start} do not fit this recipe; use its parts and sizes") from None

    def _optimizers_of_vae(self) -> dict[str, torch.optim.Optimizer]:
        config, encoder = self.recipe.training, self.recipe.encoder
        matrices: list[nn.Parameter] = []
        pretrained: list[nn.Parameter] = []
        others: list[nn.Parameter] = []
        for name, parameter in self.vae.named_parameters():
            if not parameter.requires_grad:
                continue
            if encoder.kind == "pretrained" and name.startswith(("encoder.transformer.", f"{config.only}.layers.")):
                pretrained.append(parameter)
            else:
                (matrices if config.whiten and ".lstm.weight" in name else others).append(parameter)
        groups: list[dict] = [{"params": others + self._allied}]
        if isinstance(encoder, PretrainedConfig):
            rate = getattr(self.recipe, config.only or "encoder").learning_rate
            groups.append({"params": pretrained, "lr": rate})
        optimizers: dict[str, torch.optim.Optimizer] = {
            "vae": torch.optim.Adam(groups, config.learning_rate, fused=True)
        }
        if matrices:
            optimizers["matrices"] = WhitenedMomentum(matrices, config.learning_rate, self.vae.mixed)
        return optimizers

    def batch(self, rows: Sequence[Row], step: int) -> Batch:
        """Noise depends on the step alone, so a checkpoint needs no generator state."""
        rng = np.random.default_rng([self.recipe.seed, step])
        rows = self.flipper.with_flips(rows, rng) if self.flipper else rows
        rows = [*rows, *self.rehearsal.rows(len(rows), rng)] if self.rehearsal else rows
        return self.featurizer.of_rows(rows, rng, self.team.share)

    def dev_batch(self, rows: Sequence[Row]) -> Batch:
        return self.featurizer.of_rows(rows)

    def infer(self, batch: Batch, gather: Callable[[Tensor, int], Tensor] | None = None) -> Inference:
        return self.vae.infer(batch, gather)

    def step(self, batch: Batch, step: int, progress: float) -> dict[str, Tensor]:
        """Update the critics, then the VAE. The losses stay on the device."""
        seeds = np.random.SeedSequence([self.recipe.seed, step, self.team.share.rank])
        torch.manual_seed(int(seeds.generate_state(1)[0]))
        self._enter_training()
        for objective in self.objectives.values():
            objective.train()
        for optimizer in self._vae_optimizers.values():
            optimizer.zero_grad()
        losses = self._pass(lambda: self._losses(batch, progress))
        losses["loss"].backward()
        self.team.average([weight.grad for weight in self._allied if weight.grad is not None])
        nn.utils.clip_grad_norm_([*self.vae.parameters(), *self._allied], self.recipe.training.clip_norm)
        for group, peak in self._groups:
            group["lr"] = peak * learning_rate_factor(self.recipe.training, progress)
        for optimizer in self._vae_optimizers.values():
            optimizer.step()
        return {name: loss.detach() for name, loss in losses.items()}

    def _losses(self, batch: Batch, progress: float) -> dict[str, Tensor]:
        forward = Forward(self.vae, batch, self.infer(batch, self.team.gather), progress)
        losses = {f"{name}/critic": self._update_critic(name, forward) for name in self.critics}
        terms = all_terms(self.objectives.values(), forward)
        return {"loss": total(terms)} | {name: term.value.detach() for name, term in terms.items()} | losses

    def _update_critic(self, name: str, forward: Forward) -> Tensor:
        critic, optimizer = self.critics[name], self.optimizers[name]
        for _ in range(critic.updates):
            loss = critic.critic_loss(forward)
            optimizer.zero_grad()
            loss.backward()
            # Every process sees the whole batch; this keeps rounding from letting their critics drift apart.
            self.team.average([weight.grad for weight in critic.parameters() if weight.grad is not None])
            if critic.clip_norm:
                nn.utils.clip_grad_norm_(critic.parameters(), critic.clip_norm)
            optimizer.step()
        critic.remember(forward)
        return loss.detach()

    def state(self) -> dict[str, Tensor]:
        """Everything that learning changes, flat, on the CPU."""
        tensors = {f"vae/{name}": tensor for name, tensor in self.vae.weights().items()}
        for name, objective in self.objectives.items():
            tensors |= {f"objective/{name}/{key}": tensor for key, tensor in objective.state_dict().items()}
        for name, optimizer in self.optimizers.items():
            for index, slots in optimizer.state_dict()["state"].items():
                tensors |= {f"optimizer/{name}/{index}/{slot}": tensor for slot, tensor in slots.items()}
        return {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}

    def load_state(self, tensors: dict[str, Tensor]) -> None:
        self.vae.load_weights(under("vae/", tensors))
        for name, objective in self.objectives.items():
            objective.load_state_dict(under(f"objective/{name}/", tensors))
        for name, optimizer in self.optimizers.items():
            slots: dict[int, dict[str, Tensor]] = {}
            for key, tensor in under(f"optimizer/{name}/", tensors).items():
                index, slot = key.split("/")
                slots.setdefault(int(index), {})[slot] = tensor
            optimizer.load_state_dict({"state": slots, "param_groups": optimizer.state_dict()["param_groups"]})
        # Loading replaces the group dictionaries.
        groups = [group for one in self._vae_optimizers.values() for group in one.param_groups]
        self._groups = [(group, peak) for group, (_, peak) in zip(groups, self._groups, strict=True)]


def under(prefix: str, tensors: dict[str, Tensor]) -> dict[str, Tensor]:
    return {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}
