"""The processes that train one model together under torchrun. Alone, a process is a team of one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed, nn
from torch.nn import functional

from mightnot.nn.batch import WHOLE, Share

Value = TypeVar("Value")


class _Gather(torch.autograd.Function):
    """Every process's rows, in order. A row's gradient is the sum of all processes' gradients for it."""

    @staticmethod
    def forward(ctx: Any, own: Tensor, share: Share, size: int) -> Tensor:
        ctx.rows = share.of(size)
        whole = functional.pad(own, (0, 0, ctx.rows.start, size - ctx.rows.stop))
        distributed.all_reduce(whole)
        return whole

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:  # type: ignore[override]
        gradient = gradient.clone(memory_format=torch.contiguous_format)
        distributed.all_reduce(gradient)
        return gradient[ctx.rows], None, None


@dataclass(frozen=True)
class Team:
    """The leader alone reads and writes the run's folder, so machines need not share a disk."""

    share: Share = WHOLE

    @property
    def leads(self) -> bool:
        return self.share.rank == 0

    @property
    def alone(self) -> bool:
        return self.share.count == 1

    def parallel(self, module: nn.Module) -> nn.Module:
        if self.alone:
            return module
        # Some parameters, such as the heads without INF, get no gradient.
        return nn.parallel.DistributedDataParallel(module, find_unused_parameters=True)

    def gather(self, own: Tensor, size: int) -> Tensor:
        return own if self.alone else _Gather.apply(own, self.share, size)

    def average(self, tensors: Sequence[Tensor]) -> None:
        """In place."""
        if self.alone or not tensors:
            return
        joined = torch.cat([tensor.flatten() for tensor in tensors]) / self.share.count
        distributed.all_reduce(joined)
        for tensor, mean in zip(tensors, joined.split([tensor.numel() for tensor in tensors]), strict=True):
            tensor.copy_(mean.view_as(tensor))

    def largest(self, *values: float) -> list[float]:
        """What all agree on. It is held on the CPU, so it waits for no GPU."""
        agreed = torch.tensor(values, dtype=torch.float64)
        if not self.alone:
            distributed.all_reduce(agreed, distributed.ReduceOp.MAX)
        return agreed.tolist()

    def from_leader(self, value: Value | None) -> Value:
        box: list[Any] = [value]
        if not self.alone:
            distributed.broadcast_object_list(box, src=0, device=torch.device("cpu"))
        return box[0]


ALONE = Team()


@contextmanager
def join_team(device: torch.device) -> Iterator[tuple[Team, torch.device]]:
    """The team that torchrun's variables describe, and this process's device in it."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield ALONE, device
        return
    if device.type == "cuda":
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    elif device.type == "mps":  # it has no collectives
        device = torch.device("cpu")
    ours = not distributed.is_initialized()
    if ours:
        distributed.init_process_group("cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo")
    try:
        yield Team(Share(distributed.get_rank(), distributed.get_world_size())), device
    finally:
        if ours:
            distributed.destroy_process_group()
