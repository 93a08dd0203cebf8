"""tf.data pipelines with a planted bottleneck, on TensorFlow's default options. suites/advice.mjs runs this.

`planted.py FOLDER STAGE` measures each pipeline, saves its snapshot as FOLDER/STAGE-INDEX.pb, and prints the rates as
JSON. If there is a FOLDER/advice.json, it follows that advice first.
"""

import json
import os
import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypedDict

import tensorflow as tf

WARM_UP_SECONDS = 1.5
MEASURED_SECONDS = 4.0
ENDLESS = 10**9


class Advice(TypedDict, total=False):
    text: str
    code: str
    step: int
    """Which map or interleave the advice names, counted from the consumer's end."""


Arguments = dict[str, int | bool]
Advised = Callable[[int], Arguments]
Function = Callable[[tf.Tensor], tf.Tensor]


@dataclass
class Planted:
    title: str
    work: Literal["waits", "computes"]
    build: Callable[[Advised], tf.data.Dataset]
    training_step_seconds: float = 0.002


def waits(milliseconds: float) -> Function:
    def sleep(value: int) -> int:
        time.sleep(milliseconds / 1000)
        return value

    return lambda value: tf.ensure_shape(tf.numpy_function(sleep, [value], tf.int64), [])


def augment(_: tf.Tensor) -> tf.Tensor:
    """Its random numbers keep TensorFlow from making the map parallel unasked."""
    image = tf.image.random_hue(tf.random.uniform([512, 512, 3]), 0.2)
    return tf.reduce_mean(tf.image.resize(image, [448, 448], "bicubic"))


def decodes() -> Function:
    pixels = tf.random.stateless_uniform([1024, 1024, 3], [1, 2], maxval=256, dtype=tf.int32)
    files = tf.stack([tf.io.encode_jpeg(tf.cast(pixels, tf.uint8), quality=quality) for quality in (90, 91)])
    return lambda index: tf.io.decode_jpeg(files[index % 2])[0, 0]


def numbers() -> tf.data.Dataset:
    return tf.data.Dataset.range(ENDLESS)


def read(function: Function, arguments: Arguments, records: int = ENDLESS) -> tf.data.Dataset:
    return numbers().interleave(lambda _: numbers().take(records).map(function), cycle_length=8, **arguments)


def calls(count: int, advised: Arguments) -> Arguments:
    return {"num_parallel_calls": count, **advised}


PIPELINES = [
    Planted(
        "Sequential map, shuffle, batch",
        "waits",
        lambda advised: numbers().map(waits(40), **advised(0)).shuffle(4).batch(2),
    ),
    Planted(
        "Map with 16 calls, 10 ms training step",
        "waits",
        lambda advised: numbers().map(waits(60), **calls(16, advised(0))),
        training_step_seconds=0.01,
    ),
    Planted(
        "AUTOTUNE map fused with batch",
        "waits",
        lambda advised: numbers().map(waits(25), **calls(tf.data.AUTOTUNE, advised(0))).batch(4),
    ),
    Planted(
        "Two maps that share the pool",
        "waits",
        lambda advised: numbers().map(waits(40), **calls(2, advised(1))).map(waits(60), **calls(2, advised(0))),
    ),
    Planted(
        "Sequential map under a parallel one",
        "waits",
        lambda advised: numbers().map(waits(30), **advised(1)).map(waits(50), **calls(2, advised(0))),
    ),
    Planted("Sequential interleave", "waits", lambda advised: read(waits(40), advised(0))),
    Planted("Interleave of short files, 8 calls", "waits", lambda advised: read(waits(40), calls(8, advised(0)), 25)),
    Planted(
        "Sequential augmentation, batch",
        "computes",
        lambda advised: numbers().map(augment, **advised(0)).batch(2),
    ),
    Planted(
        "AUTOTUNE JPEG decoding",
        "computes",
        lambda advised: numbers().map(decodes(), **calls(tf.data.AUTOTUNE, advised(0))),
    ),
    Planted("Sequential interleave of augmentation", "computes", lambda advised: read(augment, advised(0))),
]


def follow(planted: Planted, advice: list[Advice]) -> tf.data.Dataset:
    """Does what a reader would: copies the arguments that the advice spells out, and pastes its lines at the end."""

    def advised(step: int) -> Arguments:
        text = " ".join(item["text"] for item in advice if item.get("step") == step)
        arguments: Arguments = {}
        if count := re.search(r"num_parallel_calls=(\d+)", text):
            arguments["num_parallel_calls"] = int(count[1])
        if "deterministic=False" in text:
            arguments["deterministic"] = False
        return arguments

    scope = {"tf": tf, "dataset": planted.build(advised).prefetch(tf.data.AUTOTUNE)}
    for item in advice:
        exec(item.get("code", ""), scope)  # noqa: S102 (the lines that tensorpane prints are what is on trial)
    return scope["dataset"]


def measure(dataset: tf.data.Dataset, training_step_seconds: float, snapshot: Path) -> float:
    """Elements per second, once the pipeline has started up."""
    iterator = iter(dataset)

    def train(seconds: float) -> float:
        start, count = time.perf_counter(), 0
        while time.perf_counter() - start < seconds:
            next(iterator)
            time.sleep(training_step_seconds)
            count += 1
        return count / (time.perf_counter() - start)

    next(iterator)
    train(WARM_UP_SECONDS)
    rate = train(MEASURED_SECONDS)
    snapshot.write_bytes(tf.data.experimental.get_model_proto(iterator).SerializeToString())
    return rate


def main(folder: Path, stage: str) -> None:
    advice_file = folder / "advice.json"
    advice: list[list[Advice]] = json.loads(advice_file.read_text()) if advice_file.exists() else [[]] * len(PIPELINES)
    runs = []
    for index, planted in enumerate(PIPELINES[:2] if "TENSORPANE_BENCH_SMALL" in os.environ else PIPELINES):
        dataset = follow(planted, advice[index])
        rate = measure(dataset, planted.training_step_seconds, folder / f"{stage}-{index}.pb")
        runs.append({"title": planted.title, "work": planted.work, "rate": rate})
    print(json.dumps({"version": tf.__version__, "runs": runs}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
