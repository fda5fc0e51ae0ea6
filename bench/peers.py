"""The encoder in ONNX Runtime and in `transformers`, each at its fastest settings."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch

from timing import Contestant, timed

BATCH_SIZES = (256, 512, 1024, 2048)
TRIAL_WINDOWS = 96

Windows = list[list[int]]


@dataclass
class Runner:
    """Encodes a padded batch of ids with its mask, in `workers` threads at once."""

    encode: Callable[[Any, Any], Any]
    workers: int

    def prepare(self, windows: Windows, batch_size: int) -> Contestant:
        batches = length_sorted_batches(windows, batch_size)

        def run() -> None:
            with ThreadPoolExecutor(self.workers) as pool:
                list(pool.map(lambda batch: self.encode(*batch).shape, batches))

        return timed(run)


def length_sorted_batches(windows: Windows, batch_size: int) -> list[tuple[Any, Any]]:
    waiting, batches = sorted(windows, key=len, reverse=True), []
    while waiting:
        longest = len(waiting[0])
        count = max(1, batch_size // longest)
        batch, waiting = waiting[:count], waiting[count:]
        ids = np.array([window + [0] * (longest - len(window)) for window in batch], np.int32)
        mask = np.arange(longest) < np.array([[len(window)] for window in batch])
        batches.append((ids, mask.astype(np.int32)))
    return batches


def onnx_runner(file: Path, threads: int, workers: int) -> Runner:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_ALL
    options.intra_op_num_threads = threads // workers
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])

    def encode(ids: Any, mask: Any) -> Any:
        return session.run(None, {"ids": ids, "segments": np.zeros_like(ids), "mask": mask})[0]

    return Runner(encode, workers)


def torch_runner(model: Any, threads: int, workers: int) -> Runner:
    def encode(ids: Any, mask: Any) -> Any:
        torch.set_num_threads(threads // workers)
        with torch.inference_mode():
            states = model(torch.from_numpy(ids), attention_mask=torch.from_numpy(mask))
        return states.last_hidden_state.numpy()

    return Runner(encode, workers)


def at_its_best(name: str, runners: list[Runner], windows: Windows) -> Contestant:
    """Tries each runner with each batch size on windows of middling length."""
    middle = max(0, len(windows) - TRIAL_WINDOWS) // 2
    sample = sorted(windows, key=len)[middle:][:TRIAL_WINDOWS]

    def trial(setting: tuple[Runner, int]) -> float:
        contestant = setting[0].prepare(sample, setting[1])
        return min(contestant(), contestant())

    runner, size = min(((runner, size) for runner in runners for size in BATCH_SIZES), key=trial)
    print(f"{name}: batches of {size} subwords, {runner.workers} at a time", flush=True)
    return runner.prepare(windows, size)


def matrix_product_peak(threads: int) -> float:
    """The best f32 operations a second that NumPy or PyTorch reach on a large square product."""
    size = 2048
    torch.set_num_threads(threads)
    matrix = torch.rand(size, size)
    products = [timed(lambda: matrix @ matrix), timed(lambda: matrix.numpy() @ matrix.numpy())]
    return 2 * size**3 / min(product() for product in products for _ in range(10))
