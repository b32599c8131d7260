import subprocess
import sys

import torch

from ai.agents.convnet import ConvNet
from ai.learners import torch_setup
from ai.learners.dqn.config import DQN
from ai.learners.ppo.config import PPO
from game.storage.folders import ROOT


def test_the_default_device_is_the_cpu_and_auto_takes_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert [torch_setup.choose_device(name) for name in (PPO().device, DQN().device, "auto")] == ["cpu", "cpu", "mps"]


def test_the_convnet_gives_the_same_values_in_the_plain_layout_that_mps_needs():
    usual, plain = (ConvNet((8, 12), 4, 4, 8, channels_last) for channels_last in (True, False))
    plain.load_state_dict(usual.state_dict())
    inputs = torch.rand(3, 96)
    assert all(parameter.is_contiguous() for parameter in plain.parameters())
    torch.testing.assert_close(plain(inputs), usual(inputs))


def test_torch_keeps_to_one_core_whatever_it_was_offered():
    code = "import torch; torch.set_num_threads(4); import ai.learners.ppo.learner; print(torch.get_num_threads())"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True).stdout == "1\n"
