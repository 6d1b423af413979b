import torch

from cmpwb.language.encoder.low_rank import adapt, merge


def test_the_quick_gradient_is_the_plain_one_and_merging_changes_no_answer():
    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Linear(6, 9), torch.nn.Tanh(), torch.nn.Linear(9, 4))
    adapt(layers)
    trained = [weight for weight in layers.parameters() if weight.requires_grad]
    for weight in trained:
        torch.nn.init.normal_(weight, std=0.2)
    given = torch.randn(3, 5, 6)
    quick, plain = (
        torch.autograd.grad(layers.train(mode)(given).square().sum(), trained)
        for mode in (True, False)
    )
    assert len(trained) == 4
    torch.testing.assert_close(quick, plain, atol=1e-4, rtol=1e-4)
    before = layers(given)
    merge(layers)
    torch.testing.assert_close(layers(given), before)
