"""Trains the demo's small network on scikit-learn's handwritten digits, and logs it into `demo/network`."""

import shutil
from pathlib import Path

import torch
from sklearn.datasets import load_digits
from torch import nn
from torch.utils.tensorboard import SummaryWriter

FOLDER = Path(__file__).parent / "network"
HELD_OUT = 500
STEPS = 600
EMBEDDED_STEPS = (0, 30, 100, STEPS)


class Block(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.conv = nn.Conv2d(channels, channels, 3, padding=1)
        self.norm = nn.GroupNorm(4, channels)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.relu(x + self.norm(self.conv(x)))


class DigitNet(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(1, 16, 3, padding=1), nn.ReLU())
        self.block = Block(16)
        self.pool = nn.MaxPool2d(2)
        self.embed = nn.Sequential(nn.Flatten(), nn.Linear(256, 16))
        self.head = nn.Linear(16, 10)

    def features(self, image: torch.Tensor) -> torch.Tensor:
        return self.embed(self.pool(self.block(self.stem(image))))

    def forward(self, image: torch.Tensor) -> torch.Tensor:
        return self.head(self.features(image))


@torch.no_grad()
def evaluate(writer: SummaryWriter, net: DigitNet, images: torch.Tensor, labels: torch.Tensor, step: int) -> None:
    features = net.features(images)
    logits = net.head(features)
    guesses = logits.argmax(1)
    writer.add_scalar("loss/test", nn.functional.cross_entropy(logits, labels), step)
    writer.add_scalar("accuracy/test", (guesses == labels).float().mean(), step)
    if step % 30 == 0:
        writer.add_histogram("weights/head", net.head.weight, step, bins=30)
    if step in EMBEDDED_STEPS:
        pairs = zip(labels.tolist(), guesses.tolist(), strict=True)
        rows = [[label, guess, "right" if label == guess else "wrong"] for label, guess in pairs]
        # Four decimals keep the files small.
        vectors = features.double().numpy().round(4)
        writer.add_embedding(vectors, rows, 1 - images, step, "features", ["label", "guess", "result"])


def main() -> None:
    torch.manual_seed(0)
    digits = load_digits()
    images = torch.tensor(digits.images / 16, dtype=torch.float32)[:, None]
    labels = torch.tensor(digits.target)
    net = DigitNet()
    optimizer = torch.optim.Adam(net.parameters(), 1e-3)
    shutil.rmtree(FOLDER, ignore_errors=True)
    with SummaryWriter(FOLDER / "digits") as writer:
        writer.add_graph(net, images[:1])
        for step in range(STEPS + 1):
            if step % 10 == 0:
                evaluate(writer, net, images[-HELD_OUT:], labels[-HELD_OUT:], step)
            batch = torch.randint(len(images) - HELD_OUT, (32,))
            loss = nn.functional.cross_entropy(net(images[batch]), labels[batch])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            writer.add_scalar("loss/train", loss.item(), step)
    # The writer's own name for the file has the host's.
    (events,) = FOLDER.glob("*/events.*")
    events.rename(events.with_name("events.out.tfevents.1"))


if __name__ == "__main__":
    main()
