"""Modules, optimizers and their checkpoints against torch.nn and torch.optim."""

import numpy as np
import pytest
import safetensors.torch
import torch

import c_api
import wick
from c_api import from_numpy, nn, to_numpy
from support.seeds import SEED

T = torch.nn
IMAGES = (3, 4, 7, 6)

# A kind, PyTorch's class, the arguments of both, and an input's shape.
LAYERS = [
    ("linear", T.Linear, (5, 40), {}, (3, 5)),
    ("linear", T.Linear, (3, 2), {"no_bias": True}, (2, 4, 3)),
    ("conv1d", T.Conv1d, (4, 6, 3), {"stride": 2, "padding": 1, "groups": 2}, (2, 4, 9)),
    ("conv2d", T.Conv2d, (4, 5, 3), {}, IMAGES),
    ("conv2d", T.Conv2d, (4, 2, (3, 2)), {"dilation": (1, 2), "padding": (2, 0)}, IMAGES),
    ("conv_transpose2d", T.ConvTranspose2d, (4, 3, 2), {"no_bias": True}, IMAGES),
    (
        "conv_transpose2d",
        T.ConvTranspose2d,
        (4, 6, 3),
        {"stride": 2, "padding": 1, "output_padding": 1, "groups": 2, "dilation": 2},
        IMAGES,
    ),
    ("embedding", T.Embedding, (7, 5), {}, (3, 4)),
    ("layer_norm", T.LayerNorm, (6,), {}, IMAGES),
    ("layer_norm", T.LayerNorm, ((7, 6),), {"eps": 0.1}, IMAGES),
    ("batch_norm", T.BatchNorm1d, (4,), {}, (9, 4)),
    ("batch_norm", T.BatchNorm2d, (4,), {"eps": 0.1, "momentum": 0.7}, IMAGES),
    ("group_norm", T.GroupNorm, (2, 4), {"eps": 0.1}, IMAGES),
    ("relu", T.ReLU, (), {}, IMAGES),
    ("sigmoid", T.Sigmoid, (), {}, IMAGES),
    ("tanh", T.Tanh, (), {}, IMAGES),
    ("gelu", T.GELU, (), {}, IMAGES),
    ("leaky_relu", T.LeakyReLU, (), {}, IMAGES),
    ("leaky_relu", T.LeakyReLU, (), {"negative_slope": -2}, IMAGES),
    ("softmax", T.Softmax, (1,), {}, IMAGES),
    ("dropout", T.Dropout, (), {"p": 0}, IMAGES),
    ("dropout", T.Dropout, (), {"p": 1}, IMAGES),
    ("max_pool2d", T.MaxPool2d, (2,), {}, IMAGES),
    ("max_pool2d", T.MaxPool2d, ((3, 2),), {"stride": 1, "padding": 1}, IMAGES),
    ("avg_pool2d", T.AvgPool2d, (3,), {"stride": (2, 1), "padding": 1}, IMAGES),
    ("flatten", T.Flatten, (), {}, IMAGES),
    ("flatten", T.Flatten, (), {"start_dim": 0, "end_dim": -2}, IMAGES),
]
layers = pytest.mark.parametrize("layer", LAYERS, ids=lambda layer: layer[0])

OPTIMIZERS = [
    ("sgd", {}),
    ("sgd", {"lr": 0.1, "weight_decay": 0.2}),
    ("sgd", {"lr": 0.1, "momentum": 0.9, "dampening": 0.3, "weight_decay": 0.2}),
    ("sgd", {"lr": 0.1, "momentum": 0.8, "nesterov": True}),
    ("adam", {}),
    ("adam", {"lr": 0.1, "beta1": 0.3, "beta2": 0.7, "eps": 0.01, "weight_decay": 0.2}),
    ("adamw", {}),
    ("adamw", {"lr": 0.1, "beta1": 0, "beta2": 0.7, "eps": 0.01, "weight_decay": 0.2}),
    ("rmsprop", {}),
    ("rmsprop", {"lr": 0.1, "alpha": 0.6, "eps": 0.01, "momentum": 0.5, "weight_decay": 0.2}),
]


def seed(number):
    wick.manual_seed(SEED + number)
    torch.manual_seed(SEED + number)


def ours_of(tensor):
    return from_numpy(tensor.detach().numpy().copy())


def assert_close(ours, theirs, tolerance=1e-11):
    expected = theirs.detach().numpy()
    np.testing.assert_allclose(to_numpy(ours), expected, tolerance, tolerance, strict=True)


def assert_same_state(ours, theirs, tolerance=1e-11):
    state = ours.state()
    assert list(state) == list(theirs.state_dict())
    for name, expected in theirs.state_dict().items():
        assert_close(state[name], expected, tolerance)


def make(layer, dtype="float32"):
    kind, their_class, args, options, _ = layer
    theirs = {k: v for k, v in options.items() if k != "no_bias"}
    theirs |= {"bias": False} if "no_bias" in options else {}
    if "dtype" in nn.kinds()[kind]:
        options, theirs = options | {"dtype": dtype}, theirs | {"dtype": getattr(torch, dtype)}
    return nn.module(kind, *args, **options), their_class(*args, **theirs)


def input_for(layer, dtype=torch.float64):
    kind, *_, shape = layer
    if kind == "embedding":
        return torch.randint(7, shape)
    return torch.randn(shape, dtype=dtype, requires_grad=True)


def randomize(ours, theirs):
    with torch.no_grad():
        for parameter in theirs.parameters():
            parameter.normal_()
    ours.load_state(c_api.Archive.of({k: ours_of(v) for k, v in theirs.state_dict().items()}))


def network():
    conv, norm = nn.module("conv2d", 4, 2, 3), nn.module("batch_norm", 2)
    rest = nn.module("relu"), nn.module("flatten"), nn.module("linear", 40, 3)
    block = T.Sequential(T.Conv2d(4, 2, 3), T.BatchNorm2d(2))
    theirs = T.Sequential(block, T.ReLU(), T.Flatten(), T.Linear(40, 3))
    return nn.sequential(nn.sequential(conv, norm), *rest), theirs


def test_every_kind_is_tested():
    assert {case[0] for case in LAYERS + OPTIMIZERS} | {"sequential"} == set(nn.kinds())


@layers
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_seeded_weights(layer, dtype):
    seed(5)
    ours, theirs = make(layer, dtype)
    # Normal values go through log and cos, whose last bit differs between libraries.
    assert_same_state(ours, theirs, 4 * np.finfo(dtype).eps if layer[0] == "embedding" else 0)
    assert_close(wick.rand([3]), torch.rand(3), 0)


@layers
def test_forward_and_backward(layer):
    seed(6)
    ours, theirs = make(layer, "float64")
    randomize(ours, theirs)
    for training in (True, True, False):
        ours.train(training)
        theirs.train(training)
        x = input_for(layer)
        our_x = ours_of(x).requires_grad_() if x.requires_grad else ours_of(x)
        y, our_y = theirs(x), ours(our_x)
        assert_close(our_y, y)
        assert_same_state(ours, theirs)
        gradient = torch.randn_like(y)
        y.backward(gradient)
        our_y.backward(ours_of(gradient))
        if x.requires_grad:
            assert_close(our_x.grad, x.grad)
        assert list(ours.parameters()) == list(dict(theirs.named_parameters()))
        for name, leaf in ours.parameters().items():
            assert_close(leaf.grad, theirs.get_parameter(name).grad)


@layers
def test_a_meta_input_gives_the_shape_and_changes_nothing(layer):
    seed(7)
    ours, theirs = make(layer)
    shape = layer[-1]
    result = ours(c_api.meta(["B", *shape[1:]], "int64" if layer[0] == "embedding" else "float32"))
    assert_same_state(ours, theirs, 1e-6)
    assert_close(wick.rand([3]), torch.rand(3), 0)
    expected = theirs(input_for(layer, torch.float32)).shape
    assert tuple(c_api.layout(result, {"B": shape[0]}).shape) == expected


@pytest.mark.parametrize("kind", ["layer_norm", "batch_norm"])
@pytest.mark.parametrize("weights", ["float32", "float16"])
def test_norms_of_16_bit_floats_work_in_float32(kind, weights):
    seed(8)
    x = (torch.randn(6, 4) * 1000).half()  # its squares overflow
    theirs = T.LayerNorm(4) if kind == "layer_norm" else T.BatchNorm1d(4)
    assert_close(nn.module(kind, 4, dtype=weights)(ours_of(x)), theirs(x.float()).half(), 1e-3)


def test_leaky_relu_at_zero_and_nan():
    x = torch.tensor([0, -0.0, np.nan, np.inf, -np.inf], requires_grad=True)
    our_x = ours_of(x).requires_grad_()
    y, our_y = T.LeakyReLU()(x), nn.module("leaky_relu")(our_x)
    y.backward(torch.ones(5))
    our_y.backward(ours_of(torch.ones(5)))
    assert_close(our_y, y, 0)
    assert_close(our_x.grad, x.grad, 0)


def test_an_empty_batch_is_only_counted():
    ours, theirs = nn.module("batch_norm", 3), T.BatchNorm1d(3)
    assert_close(ours(ours_of(torch.ones(0, 3))), theirs(torch.ones(0, 3)))
    assert_same_state(ours, theirs)


def test_dropout_keeps_where_rand_reaches_p():
    seed(9)
    dropout = nn.module("dropout", p=0.75)
    expected = (torch.rand(500) >= 0.75) * 4.0
    x = ours_of(torch.ones(500)).requires_grad_()
    y = dropout(x)
    y.backward(ours_of(torch.ones(500)))
    assert_close(y, expected, 0)
    assert_close(x.grad, expected, 0)
    dropout(c_api.meta(["B"], "float32"))
    dropout.train(False)
    assert_close(dropout(x), torch.ones(500), 0)
    assert_close(wick.rand([3]), torch.rand(3), 0)


@pytest.mark.parametrize(("kind", "options"), OPTIMIZERS)
@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-6), ("float64", 1e-14)])
def test_first_steps(kind, options, dtype, tolerance):
    seed(10)
    ours, theirs = make(LAYERS[0], dtype)
    their_options = {k: v for k, v in options.items() if not k.startswith("beta")}
    if "beta1" in options:
        their_options["betas"] = float(options["beta1"]), options["beta2"]
    classes = {name.lower(): value for name, value in vars(torch.optim).items()}
    their_class = next(v for k, v in classes.items() if k == kind and isinstance(v, type))
    reference = their_class(theirs.parameters(), **their_options)
    optimizer = nn.optimizer(kind, ours, **options)
    for step in range(6):
        ours.zero_grad()
        reference.zero_grad()
        for name, leaf in ours.parameters().items():
            if name == "bias" and step in (0, 3):  # it is skipped, and its count of steps lags
                continue
            gradient = torch.randn_like(theirs.get_parameter(name))
            theirs.get_parameter(name).grad = gradient
            wick.mul(leaf, 1).backward(ours_of(gradient))
        if step == 4:
            optimizer.set_lr(0.3)
            reference.param_groups[0]["lr"] = 0.3
        optimizer.step()
        reference.step()
        assert_same_state(ours, theirs, tolerance)


def test_the_regression():
    wick.manual_seed(42)
    model = nn.module("linear", 1, 1)
    sgd = nn.optimizer("sgd", model, lr=0.05)
    x = np.arange(4, dtype="float32").reshape(4, 1)
    losses = []
    for _ in range(200):
        model.zero_grad()
        loss = wick.mse_loss(model(from_numpy(x)), 2 * x + 1)
        loss.backward()
        sgd.step()
        losses.append(float(to_numpy(loss)))
    assert losses[0] == pytest.approx(6.0012, abs=5e-5)
    assert losses[-1] == pytest.approx(2.5e-7, rel=0.05)


def test_pytorch_opens_our_checkpoint(tmp_path):
    seed(11)
    ours, _ = network()
    _, theirs = network()
    x = torch.randn(IMAGES)
    adam = nn.optimizer("adam", ours, lr=0.1)
    wick.sum(ours(ours_of(x))).backward()
    adam.step()
    ours.state().save(tmp_path / "net.safetensors")
    theirs.load_state_dict(safetensors.torch.load_file(tmp_path / "net.safetensors"))
    assert theirs[0][1].num_batches_tracked == 1
    assert_same_state(ours, theirs, 0)
    ours.train(False)
    assert_close(ours(ours_of(x)), theirs.eval()(x), 1e-5)


@pytest.mark.parametrize(
    ("name", "save"), [("net.safetensors", safetensors.torch.save_file), ("net.pt", torch.save)]
)
def test_we_open_its_checkpoint(tmp_path, name, save):
    seed(12)
    ours, _ = network()
    _, theirs = network()
    theirs(torch.randn(IMAGES))
    save(theirs.state_dict(), tmp_path / name)
    ours.load_state(c_api.Archive.open(tmp_path / name))
    (tmp_path / name).write_bytes(b"")  # the module has copies
    assert_same_state(ours, theirs, 0)


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("3.bias", None, "the checkpoint lacks '3.bias'"),
        ("0.1.running_var", None, "the checkpoint lacks '0.1.running_var'"),
        ("4.bias", torch.ones(3), "the checkpoint has '4.bias', which the module lacks"),
        ("3.bias", torch.ones(3, 1), "3.bias: the module needs shape [3], not [3,1]"),
    ],
)
def test_a_wrong_checkpoint_changes_nothing(name, value, words):
    seed(13)
    ours, theirs = network()
    state = {k: v + 1 for k, v in theirs.state_dict().items()} | {name: value}
    archive = c_api.Archive.of({k: ours_of(v) for k, v in state.items() if v is not None})
    with pytest.raises(wick.Error) as error:
        ours.load_state(archive)
    assert str(error.value) == words
    assert_same_state(ours, theirs, 0)


@pytest.mark.parametrize(
    ("kind", "args", "options", "words"),
    [
        ("linear", (2,), {}, "out_features is missing"),
        ("linear", (0, 2), {}, "in_features must be at least 1, not 0"),
        ("linear", (2**40, 2**40), {}, "too large|overflow"),
        ("linear", (2, 2), {"dtype": "int64"}, "needs a floating dtype, got int64"),
        ("linear", (2, 3), {"weight": np.ones((2, 3))}, r"weight: .* shape \[3,2\], not \[2,3\]"),
        ("linear", (2, 1), {"no_bias": True, "bias_tensor": np.ones(1)}, "exclude each other"),
        ("conv1d", (2, 2, (3, 3)), {}, "kernel_size has 2 items, for 1 spatial dim"),
        ("conv2d", (2, 2, ()), {}, "kernel_size must have 1 to 16 items, not 0"),
        ("conv2d", (2, 2, 3), {"groups": 0}, "groups must be at least 1"),
        ("conv2d", (4, 3, 3), {"groups": 2}, "groups 2 must divide"),
        ("conv2d", (2, 2, 3), {"padding": (0, -1)}, "padding must be at least 0, not -1"),
        ("conv_transpose2d", (2, 2, 3), {"output_padding": 1}, "output_padding 1 must be less"),
        ("group_norm", (3, 4), {}, "num_groups 3 must divide num_channels 4"),
        ("batch_norm", (3,), {"eps": np.nan}, "eps must be finite"),
        ("dropout", (), {"p": 1.5}, "p must be at most 1, not 1.5"),
        ("max_pool2d", (2,), {"padding": 2}, "more than half"),
    ],
)
def test_bad_arguments(kind, args, options, words):
    with pytest.raises(wick.Error, match=f"^{kind}: .*({words})"):
        nn.module(kind, *args, **options)


@pytest.mark.parametrize(
    ("kind", "args", "shape", "words"),
    [
        ("linear", (3, 2), (), "last size must be 3"),
        ("linear", (3, 2), (3, 4), r"last size must be 3, got shape \[3,4\]"),
        ("layer_norm", (3,), (3, 1), r"last sizes must be \[3\]"),
        ("batch_norm", (3,), (4, 1), r"must be \[N,3,...\]"),
        ("batch_norm", (3,), (1, 3), "more than one value a channel"),
        ("group_norm", (1, 3), (3,), r"must be \[N,3,...\]"),
    ],
)
def test_bad_inputs(kind, args, shape, words):
    with pytest.raises(wick.Error, match=f"^{kind}: .*{words}"):
        nn.module(kind, *args)(ours_of(torch.ones(shape)))
