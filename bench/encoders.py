"""The encoder alone against ONNX Runtime, and all of `annotate` against a bare forward pass."""

import json
import statistics
from pathlib import Path
from typing import Any

import numpy as np
from transformers import AutoModel

import onnx_bert
import peers
from timing import BUILT, Contestant, focalis, in_turn, output_of, print_ratio, timed, write_texts

BUILT_IN_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
PRECISIONS = ("f32", "int8")


def run_ours(encoder: str, precision: str, texts: list[str]) -> Any:
    program = BUILT / "examples" / "time_encoder"
    return json.loads(output_of(program, encoder, precision, given=json.dumps(texts)))


def ours(encoder: str, precision: str, texts: list[str]) -> Contestant:
    return lambda: float(run_ours(encoder, precision, texts)["seconds"])


def operations(config: Any, windows: peers.Windows) -> int:
    """The multiplications and additions of the encoder's matrix products."""
    width, inner = config.hidden_size, config.intermediate_size
    a_layer = sum(len(ids) * width * (4 * width + 2 * inner + 2 * len(ids)) for ids in windows)
    return int(2 * config.num_hidden_layers * a_layer)


def print_error(name: str, states: Any, exact: Any) -> None:
    error = np.linalg.norm(np.array(states) - exact) / np.linalg.norm(exact)
    print(f"{name} is off transformers' first sentence by {error:.2%}")


def compare(encoder: str, texts: list[str], threads: int, rounds: int, folder: Path) -> None:
    model = AutoModel.from_pretrained(encoder, add_pooling_layer=False).eval()
    files, windows = onnx_bert.export(model, folder), run_ours(encoder, "int8", texts)["windows"]
    print(f"{encoder}: {len(windows)} sentences, {sum(map(len, windows))} subwords")
    # A peer may do better with a batch for each thread than with all threads on one batch.
    workers = sorted({1, threads})
    bare = [peers.torch_runner(model, threads, count) for count in workers]
    first = peers.length_sorted_batches(windows[:1], 1)[0]
    exact = bare[0].encode(*first)[0]

    contestants = {}
    for precision in PRECISIONS:
        own, peer = f"Focalis {precision}", f"ONNX Runtime {precision}"
        runners = [peers.onnx_runner(files[precision], threads, count) for count in workers]
        print_error(own, run_ours(encoder, precision, texts[:1])["first"], exact)
        print_error(peer, runners[0].encode(*first)[0], exact)
        contestants[own] = ours(encoder, precision, texts)
        contestants[peer] = peers.at_its_best(peer, runners, windows)
    if encoder == BUILT_IN_ENCODER:
        file, found = write_texts(folder / "texts.jsonl", texts), folder / "found.jsonl"
        contestants["annotate"] = timed(lambda: focalis("annotate", file, "-o", found))
        contestants["transformers"] = peers.at_its_best("transformers", bare, windows)

    times = in_turn(contestants, rounds)
    for precision in PRECISIONS:
        own, peer = f"Focalis {precision}", f"ONNX Runtime {precision}"
        print_ratio(f"encoder against {peer}", times[own], times[peer])
    if "annotate" in times:
        print_ratio("annotate against transformers", times["annotate"], times["transformers"])
    peak, work = peers.matrix_product_peak(threads), operations(model.config, windows)
    print(f"the f32 matrix-product peak is {peak / 1e9:.0f} GFLOP/s; each one's share of it:")
    for name, seconds in times.items():
        print(f"  {name}: {work / statistics.median(seconds) / peak:.0%}", flush=True)
