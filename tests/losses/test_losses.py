import math

import numpy as np
import pytest
import torch
from transformers import BertConfig, BertForSequenceClassification, Trainer, TrainingArguments

import readlevel
from readlevel import losses
from readlevel.core.errors import UsageError

LOGITS = torch.tensor([[2, 1, 0, -1, -2], [0.5, 1.5, 1, 0, -1], [1, 0, -0.5, 2, 0.5]])
LABELS = torch.tensor([0, 2, 4])
WORKED = {
    "ce": (0.451914, 1.324011, 2.092459, 1.289461),
    "oll-1": (0.590355, 1.105785, 2.041112, 1.245751),
    "oll-1.5": (0.782577, 1.281964, 3.160156, 1.741565),
    "oll-2": (1.104368, 1.531118, 5.329926, 2.655138),
    "soft-2": (0.608205, 1.410798, 1.933686, 1.317563),
    "soft-3": (0.504309, 1.352159, 2.023908, 1.293458),
    "soft-4": (0.470572, 1.333648, 2.065821, 1.290014),
    "zeng": (0.683390, 1.417994, 1.745246, 1.282210),
    "emd": (0.150975, 0.405320, 0.992017, 0.516104),
}
EXTREMES = ["oll-0", "oll-0.5", "oll-7", "soft-0", "soft-100"]
ORDINAL = [name for name in losses.NAMES if name != "ce"]


@pytest.mark.parametrize("name", WORKED)
def test_the_worked_values(name):
    loss = readlevel.losses.get(name)
    rows = [loss(LOGITS[[row]], LABELS[[row]]).item() for row in range(3)]
    assert [*rows, loss(LOGITS, LABELS).item()] == pytest.approx(WORKED[name], abs=2e-6)


def test_the_worked_value_of_wkl():
    assert losses.get("wkl")(LOGITS, LABELS).item() == pytest.approx(-0.696035, abs=1e-6)


def test_oll_is_exact_on_saturated_logits():
    loss, label = losses.get("oll-2"), torch.tensor([0])
    assert loss(torch.tensor([[20.0, 0, 0]]), label).item() == pytest.approx(1.03e-8, rel=1e-3)
    assert loss(torch.tensor([[0, 0, 20.0]]), label).item() == pytest.approx(77.227411, rel=1e-6)


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16, torch.float16])
@pytest.mark.parametrize("name", [*losses.NAMES, *EXTREMES])
def test_loss_and_gradient_are_finite_on_saturated_logits(name, dtype):
    for size in (30, 10_000):
        for labels in ([0, 0], [2, 2], [0, 2]):
            logits = torch.tensor([[size, 0, -size]] * 2, dtype=dtype, requires_grad=True)
            loss = losses.get(name)(logits, torch.tensor(labels))
            loss.backward()
            assert (loss.shape, loss.dtype) == ((), torch.float32)
            assert loss.isfinite()
            assert logits.grad.isfinite().all()


@pytest.mark.parametrize("name", losses.NAMES)
def test_autocast_changes_no_value(name):
    with torch.autocast("cpu", torch.bfloat16):
        assert losses.get(name)(LOGITS.bfloat16(), LABELS) == pytest.approx(
            WORKED[name][3] if name in WORKED else -0.696035, abs=2e-6
        )


@pytest.mark.parametrize("name", [*ORDINAL, "oll-0.5"])
def test_gradients_reach_the_logits_and_the_gaps(name):
    def loss(logits, gaps):
        return losses.get(name, distances=losses.distances_from_gaps(gaps))(logits, LABELS)

    gaps = torch.tensor([0.5, 1, 2, 1], dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(loss, (LOGITS.double().requires_grad_(), gaps))


def test_wkl_has_no_gradient_when_all_labels_are_equal():
    logits = LOGITS.clone().requires_grad_()
    losses.get("wkl")(logits, torch.tensor([1, 1, 1])).backward()
    assert logits.grad.abs().max() < 1e-6


@pytest.mark.parametrize("name", ORDINAL)
def test_equal_gaps_change_nothing_and_unequal_ones_do(name):
    def with_gaps(gaps):
        return losses.get(name, distances=losses.distances_from_gaps(gaps))(LOGITS, LABELS).item()

    plain = losses.get(name)(LOGITS, LABELS).item()
    assert with_gaps([3, 3, 3, 3]) == pytest.approx(plain)
    assert with_gaps([4, 1, 1, 1]) != pytest.approx(plain, abs=1e-3)


def test_a_row_of_the_distances_holds_the_costs_for_one_gold_level():
    loss, logits = losses.get("oll-1", distances=[[0, 3], [1, 0]]), torch.zeros(1, 2)
    assert loss(logits, torch.tensor([0])).item() == pytest.approx(3 * math.log(2))
    assert loss(logits, torch.tensor([1])).item() == pytest.approx(math.log(2))


def test_gaps_move_to_where_the_validation_error_is_least():
    wanted = losses.distances_from_gaps([2, 1, 0.5])
    gaps = losses.learn_gaps(4, lambda distances: (distances - wanted).abs().sum().item())
    assert gaps == pytest.approx(np.array([2, 1, 0.5]) * 3 / 3.5)
    assert losses.learn_gaps(4, lambda distances: 0.3) == [1, 1, 1]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: losses.get("mse"), "no loss named"),
        (lambda: losses.get("oll"), "oll-1.5"),
        (lambda: losses.get("oll--1"), "from 0 up"),
        (lambda: losses.get("soft-nan"), "from 0 up"),
        (lambda: losses.get("ce", distances=[[0, 1], [1, 0]]), "reads no distances"),
        (lambda: losses.get("emd", distances=[[0, 1]]), "square"),
        (lambda: losses.get("emd", distances=[[0, 1], [1]]), "equal length"),
        (lambda: losses.get("emd", distances=[[1, 1], [1, 0]]), "to itself"),
        (lambda: losses.get("emd", distances=[[0, 1], [1, 0]])(LOGITS, LABELS), "for 2 levels"),
        (lambda: losses.get("emd")(LOGITS, LABELS + 1), "A label is 5"),
        (lambda: losses.get("oll-1")(LOGITS, LABELS - 1), "A label is -1"),
        (lambda: losses.get("oll-1")(LOGITS, LABELS / 4), "A label is 0.5"),
        (lambda: losses.get("ce")(LOGITS, LABELS[:2]), "shape"),
        (lambda: losses.distances_from_gaps([1, 0]), "positive"),
    ],
)
def test_a_wrong_call_names_its_cause(call, cause):
    with pytest.raises(UsageError, match=cause):
        call()


@pytest.mark.parametrize(("batch", "accumulated"), [(6, 1), (2, 3)])
def test_the_transformers_trainer_takes_the_step_of_a_plain_loop(tmp_path, batch, accumulated):
    def model():
        torch.manual_seed(0)
        sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
        no_dropout = {"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0}
        config = BertConfig(vocab_size=9, num_hidden_layers=1, num_labels=3, **sizes, **no_dropout)
        return BertForSequenceClassification(config)

    ids, labels = torch.arange(1, 7)[:, None].repeat(1, 3), torch.tensor([0, 0, 0, 0, 1, 2])
    loss, plain, trained = losses.get("oll-1.5"), model(), model()
    loss(plain(ids).logits, labels).backward()
    arguments = TrainingArguments(
        tmp_path,
        max_steps=1,
        per_device_train_batch_size=batch,
        gradient_accumulation_steps=accumulated,
        optim="sgd",
        learning_rate=1.0,
        max_grad_norm=0,
        use_cpu=True,
        save_strategy="no",
        disable_tqdm=True,
    )
    rows = [{"input_ids": row, "labels": label} for row, label in zip(ids, labels, strict=True)]
    Trainer(trained, arguments, train_dataset=rows, compute_loss_func=loss.for_trainer).train()
    assert trained.classifier.bias.tolist() == pytest.approx(
        (-plain.classifier.bias.grad).tolist(), abs=1e-6
    )
