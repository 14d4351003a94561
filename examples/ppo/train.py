"""Trains a policy with sb3-contrib's MaskablePPO, exports it to ONNX, and zips it with bot.py.

It needs: pip install sb3-contrib onnxscript onnxruntime
"""

import argparse
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

from arena.training.gym import UnoVectorEnv


class Games(VecEnv):
    """Stable-Baselines3 has its own kind of vector environment, so this adapts Gymnasium's."""

    def __init__(self, env: UnoVectorEnv) -> None:
        self.env = env
        super().__init__(env.num_envs, env.single_observation_space, env.single_action_space)

    def reset(self):
        return self.env.reset(seed=self._seeds[0])[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, over, cut_short, info = self.env.step(self.actions)
        infos = [{} for _ in range(self.num_envs)]
        for game in np.flatnonzero(over | cut_short):
            infos[game]["terminal_observation"] = info["final_obs"][game]
            infos[game]["TimeLimit.truncated"] = cut_short[game]
        return observations, rewards, over | cut_short, infos

    def env_method(self, method_name, *args, indices=None, **kwargs):
        return getattr(self.env, method_name)(*args, **kwargs)

    def get_attr(self, attr_name, indices=None):
        return [getattr(self.env, attr_name)] * self.num_envs

    def set_attr(self, attr_name, value, indices=None):
        setattr(self.env, attr_name, value)

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    def close(self):
        self.env.close()


def train(steps: int, seed: int) -> MaskablePPO:
    # An episode of one round has its reward soon after the moves that earned it.
    env = UnoVectorEnv(512, rules={"rounds": 1}, rich=True)
    model = MaskablePPO(
        "MlpPolicy",
        VecMonitor(Games(env)),
        learning_rate=lambda remaining: 2e-3 * remaining,
        n_steps=32,
        batch_size=1024,
        n_epochs=2,
        gamma=1.0,
        gae_lambda=0.8,
        seed=seed,
        device="cpu",
        verbose=1,
    )
    return model.learn(steps, log_interval=20)


def export(model: MaskablePPO, path: Path) -> None:
    """Saves only the part that scores the actions. The bot applies the mask itself."""
    actor = torch.nn.Sequential(model.policy.mlp_extractor.policy_net, model.policy.action_net)
    example = torch.as_tensor(model.observation_space.sample()[None])
    torch.onnx.export(
        actor.eval(), (example,), path, input_names=["observation"], external_data=False
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=5_000_000, help="decisions to learn from")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("ppo.zip"), help="the zip to upload")
    args = parser.parse_args()

    torch.set_num_threads(1)  # The network is too small to gain from more.
    model = train(args.steps, args.seed)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(args.out, "w") as archive:
        export(model, Path(folder, "model.onnx"))
        archive.write(Path(folder, "model.onnx"), "model.onnx")
        archive.write(Path(__file__).with_name("bot.py"), "bot.py")
    print(f"Wrote {args.out}. Try it: uno-arena play {args.out} house:offensive")


if __name__ == "__main__":
    main()
