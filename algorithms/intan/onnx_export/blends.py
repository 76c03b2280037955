"""The blends of ``auto`` and ``fris_auto``. Each voter follows its ``scores``, for one variant."""

from functools import singledispatch
from typing import Any

import numpy as np

from intan.methods.blend import class_members
from intan.methods.blend.stacking import Blend, View, Views
from intan.methods.blend.trees import LEAF, Trees
from intan.methods.fris.auto import members as fris
from intan.onnx_export.graph import Tensor, Unsupported, clip, exp, log, op, side_by_side, signed, sqrt, where
from intan.onnx_export.kernels import gaussian_kernel, leaves_reached, mean_similarities


def blend_scores(blend: Blend, X: Tensor) -> Tensor:
    seen = {view: _seen(blend.views, X, view) for view in sorted({vote.view for vote in blend.votes})}
    outputs = len(blend.offsets)
    parts = [voted(vote.voter, seen[vote.view], vote.variant, outputs) * vote.weight for vote in blend.votes]
    return op("Sum", *parts) + blend.offsets


def short_tailed(Z: Tensor) -> Tensor:
    beyond = op("Max", abs(Z) - fris.TAIL, 0.0)
    return where(beyond > 0.0, signed(Z, log(beyond + 1.0) / 2.0 + fris.TAIL), Z)


def _seen(views: Views, X: Tensor, view: View) -> Tensor:
    if view == "short_tailed":
        return short_tailed((X - views.mean) / views.spread)
    flags = views.flag_spread > 0
    standard = (X - views.mean) / np.where(flags, views.flag_spread, views.spread)
    if view == "standard":
        return standard
    Z = (X - views.median) / views.width
    arcsinh = signed(Z, log(abs(Z) + sqrt(Z * Z + 1.0)))  # ONNX Runtime has its own only in single precision.
    return where(flags, standard, (arcsinh - views.bent_mean) / views.bent_spread)


def _as_outputs(by_class: Tensor, outputs: int) -> Tensor:
    return by_class.columns([1]) - by_class.columns([0]) if outputs == 1 else by_class


@singledispatch
def voted(voter: Any, Z: Tensor, variant: int, outputs: int) -> Tensor:
    """Rows × outputs, of which the blend has so many."""
    raise Unsupported


@voted.register
def _flat(voter: fris.LinearVoter, Z: Tensor, variant: int, outputs: int) -> Tensor:
    return Z @ voter.coefficients[variant].T + voter.offsets[variant]


@voted.register
def _curved(voter: fris.KernelVoter, Z: Tensor, variant: int, outputs: int) -> Tensor:
    sharpness, penalty = divmod(variant, voter.coefficients.shape[1])
    kernel = gaussian_kernel(
        (Z - voter.centre) * voter.weights, voter.landmarks, fris.SHARPNESSES[sharpness] / 2
    )
    return (kernel + 1.0) @ voter.coefficients[sharpness, penalty]


@voted.register
def _curved_in_subspace(voter: fris.SubspaceKernelVoter, Z: Tensor, variant: int, outputs: int) -> Tensor:
    return voted(voter.curved, Z.columns(voter.features), variant, outputs)


@voted.register
def _neighbours(voter: fris.Neighbours, Z: Tensor, variant: int, outputs: int) -> Tensor:
    return mean_similarities(Z, voter.subsets, voter.known, voter.codes, fris.NEIGHBOURS)


@voted.register
def _variants(voter: class_members.Variants, Z: Tensor, variant: int, outputs: int) -> Tensor:
    owner, own = voter.owners[variant]
    return _as_outputs(voted(voter.voters[owner], Z, own, outputs), outputs)


@voted.register
def _trees(voter: Trees, Z: Tensor, variant: int, outputs: int) -> Tensor:
    nodes = leaves_reached(Z, voter.roots, voter.features, voter.thresholds, voter.children)
    places = np.where(voter.features == LEAF, voter.children[:, 0], 0)
    return nodes.look_up(places).look_up(voter.values).sum(keep=False)


@voted.register
def _log_votes(voter: class_members.LogVotes, Z: Tensor, variant: int, outputs: int) -> Tensor:
    votes = voted(voter.trees, Z, variant, outputs)
    votes = side_by_side([1.0 - votes, votes]) if outputs == 1 else votes
    return _as_outputs(log(votes + class_members.VOTE_FLOOR / max(outputs, 2)), outputs)


@voted.register
def _one_vs_one(voter: class_members.OneVsOneSVM, Z: Tensor, variant: int, outputs: int) -> Tensor:
    kernel = gaussian_kernel(Z, voter.support, voter.gamma)
    margins = kernel @ voter.coefficients[variant] + voter.offsets[variant]
    if len(voter.pairs) == 1:
        return margins
    first, second = np.eye(outputs)[voter.pairs.T]
    odds = clip(margins, -20, 20) * class_members.MARGIN_LOG_ODDS
    return -log(exp(-odds) @ first + exp(odds) @ second + 1.0)


@voted.register
def _densities(voter: class_members.StudentDensities, Z: Tensor, variant: int, outputs: int) -> Tensor:
    whitened = [(Z - centre) @ each for centre, each in zip(voter.centres, voter.whitenings, strict=True)]
    squares = side_by_side([(each * each).sum() for each in whitened])
    freedom = float(class_members.TAIL_FREEDOM)
    heights = np.log(voter.whitenings.diagonal(axis1=1, axis2=2)).sum(axis=1)
    tails = log(squares / freedom + 1.0) * ((voter.centres.shape[1] + freedom) / 2)
    return _as_outputs(-tails + heights, outputs)
