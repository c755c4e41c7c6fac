"""dlordinal is an independent implementation. It is right only on moderate logits."""

import pytest
import torch
from dlordinal.losses import CDWCELoss, EMDLoss, SORDLoss, WKLoss

from readlevel import losses

ORACLES = {
    **{f"oll-{a}": lambda k, y, a=a: CDWCELoss(k, alpha=a) for a in (0.5, 1, 1.5, 2, 3)},
    **{f"soft-{b}": lambda k, y, b=b: SORDLoss(b, k, y) for b in (0.7, 2, 3, 4)},
    "emd": lambda k, y: EMDLoss(k),
    "wkl": lambda k, y: WKLoss(k, use_logits=True, use_logarithm=True),
}


@pytest.mark.parametrize("levels", [2, 5, 12])
@pytest.mark.parametrize("name", ORACLES)
def test_values_and_gradients_agree_with_dlordinal(name, levels):
    torch.manual_seed(levels)
    logits = torch.randn(30, levels, requires_grad=True)
    labels = torch.arange(30) ** 2 % 13 % levels
    ours = losses.get(name)(logits, labels)
    theirs = ORACLES[name](levels, torch.arange(levels))(logits, labels)
    assert ours.item() == pytest.approx(theirs.item(), rel=1e-5, abs=1e-5)
    slopes = [torch.autograd.grad(loss, logits)[0] for loss in (ours, theirs)]
    torch.testing.assert_close(*slopes, rtol=1e-4, atol=1e-5)
