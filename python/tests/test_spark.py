"""On a real cluster of two executor processes."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow
import pyspark
import pytest
from pyspark.sql import SparkSession, functions

import focalis
from focalis._shipping import _engine, engine_for, ship
from support import (
    DELETION,
    EXAMPLE,
    KNEE,
    PATIENCE,
    SENTENCE,
    TINY,
    command,
    flags,
    from_row,
    json_lines,
    knees,
    wait_for,
)

EXECUTOR = "CoarseGrainedExecutorBackend"


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spark")
    # The cluster writes its executors' logs under SPARK_HOME, so that must not be the package.
    home = folder / "home"
    home.mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).with_name(name))
    (home / "RELEASE").touch()
    environment = {
        "SPARK_HOME": str(home),
        "SPARK_SCALA_VERSION": "2.13",
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(folder),
        "PYSPARK_PYTHON": sys.executable,
    }
    settings = {
        "spark.master": "local-cluster[2,1,1024]",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.cores.max": "2",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "50",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for name, value in environment.items():
            patch.setenv(name, value)
        with SparkSession.builder.config(map=settings).getOrCreate() as session:
            yield session


def rows_of(frame, *columns):
    return [row.asDict(recursive=True) for row in frame.select(*columns or "*").collect()]


def annotations(records):
    return [{name: each[name] for name in ("id", "mentions", "entities")} for each in records]


def frame_of(spark, records):
    return spark.createDataFrame([(each["id"], each["text"]) for each in records], ["id", "text"])


def test_a_column_gets_the_commands_annotations(spark):
    given = [{"id": each.id, "text": each.text} for each in focalis.read(EXAMPLE)]
    found = rows_of(focalis.spark.annotate(frame_of(spark, given), "text"))
    assert [row.pop("error") for row in found] == [None, None]
    assert from_row(found) == command("annotate", "-", given=given)


def test_a_struct_keeps_the_title_apart(spark):
    given = [{"id": "1", "title": "Aspirin.", "abstract": SENTENCE}]
    frame = spark.createDataFrame(given).withColumn("paper", functions.struct("title", "abstract"))
    found = rows_of(focalis.spark.annotate(frame, "paper"), "id", "mentions", "entities")
    assert from_row(found) == annotations(command("annotate", "-", given=given))


def test_a_bad_row_gets_an_error_and_keeps_its_columns(spark, tiny):
    rows = [(1, None), (2, KNEE.encode()), (3, b"\xff knee"), (4, b"")]
    frame = spark.createDataFrame(rows, "n int, raw binary").selectExpr(
        "n AS `a.b`", "cast(raw AS string) AS text", "map('k', array(n)) AS m", "date'2020-01-02' d"
    )
    annotated = focalis.spark.annotate(frame, "text", **TINY)
    assert annotated.columns == [*frame.columns, "mentions", "entities", "error"]
    assert annotated.select("`a.b`", "m", "d").collect() == frame.drop("text").collect()
    null, good, garbled, empty = rows_of(annotated, "mentions", "error")
    assert null == {"mentions": None, "error": "the text is null"}
    assert from_row(good) == {"mentions": tiny(KNEE).to_dict()["mentions"]}
    assert garbled["mentions"] is None and "not UTF-8" in garbled["error"]
    assert empty == {"mentions": [], "error": None}


@pytest.mark.parametrize(
    ("schema", "settings", "error", "message"),
    [
        ("text string, Error string", {}, ValueError, r"rename \['Error'\]"),
        ("body string", {}, ValueError, "must be named 'text'"),
        ("text int", {}, TypeError, "holds int"),
        ("text string", {"threads": 4}, TypeError, "spark.task.cpus"),
        ("text string", {"modle": "none"}, TypeError, "modle"),
        ("text string", {"model": "absent"}, focalis.Error, "no such model folder"),
    ],
)
def test_a_wrong_call_fails_on_the_driver(spark, schema, settings, error, message):
    with pytest.raises(error, match=message):
        focalis.spark.annotate(spark.createDataFrame([], schema), "text", **settings)


def test_own_files_reach_the_executors_and_do_not_collide(spark):
    frame, runs = frame_of(spark, knees(4)), []
    for name, model in [("a", "recogniser"), ("b", "tagger")]:
        shutil.copytree(TINY["model"].with_name(model), f"{name}/model")
        Path(name, "my terms#1.tsv").write_text(f"id\tname\n{name}:1\tpain\n")
        settings = {"model": f"{name}/model", "lexicon": f"{name}/my terms#1.tsv"}
        expected = command("annotate", "-", *flags(settings), given=knees(4))
        runs.append((focalis.spark.annotate(frame, "text", **settings), expected))
        shutil.rmtree(name)
    assert runs[0][1] != runs[1][1]
    for annotated, expected in runs:
        assert from_row(rows_of(annotated)) == expected


def test_a_worker_loads_once_and_keeps_to_the_tasks_cores(spark):
    def report(batches):
        for _ in batches:
            before = _engine.cache_info().misses
            threads = engine_for(shipped).threads
            loads = _engine.cache_info().misses - before
            yield pyarrow.record_batch([[os.getpid()], [loads], [threads]], ["pid", "loads", "n"])

    shipped = ship(spark, TINY | {"flat": True})
    tasks = spark.range(8, numPartitions=8).mapInArrow(report, "pid long, loads long, n long")
    rows = tasks.collect()
    assert sum(row.loads for row in rows) == len({row.pid for row in rows}) < len(rows)
    assert {row.n for row in rows} == {1}


def test_a_folder_gives_the_commands_records_with_a_task_for_each_file(spark):
    Path("in/later").mkdir(parents=True)
    Path("in/base.xml.gz").write_bytes(gzip.compress(EXAMPLE.read_bytes()))
    Path("in/cut.xml").write_bytes(EXAMPLE.read_bytes()[:1500])
    Path("in/later/update.jsonl").write_text(json_lines([*knees(1), {"text": 3}, DELETION]))
    Path("in/picture.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    with pytest.warns(UserWarning, match="picture.png"):
        frame = focalis.spark.annotate_files(spark, "in")
    rows = rows_of(frame.withColumn("task", functions.spark_partition_id()))
    places = [tuple(map(row.pop, ("task", "file", "position"))) for row in rows]
    files = [(0, "base.xml.gz", 2), (1, "cut.xml", 2), (2, "later/update.jsonl", 3)]
    assert places == [(task, name, at) for task, name, count in files for at in range(count)]
    bad = [from_row(row) for row in rows if row["error"]]
    assert [list(row) for row in bad] == [["error"], ["error"]]
    assert "cut.xml" in bad[0]["error"] and "not a string" in bad[1]["error"]
    good = [row for row in rows if not row["error"]]
    assert from_row(good) == command("annotate", "in", "--skip-bad")


def test_a_folder_without_documents_is_refused(spark):
    with pytest.raises(focalis.Error, match="no documents"):
        focalis.spark.annotate_files(spark, ".")


def test_spark_reads_and_rewrites_our_parquet(spark, records, tmp_path):
    command("convert", "-", "-o", "ours.parquet", given=records)
    frame = spark.read.parquet(str(tmp_path / "ours.parquet"))
    assert from_row(rows_of(frame)) == records
    frame.write.parquet(str(tmp_path / "theirs"))
    assert command("convert", "theirs") == records


def test_the_command_reads_sparks_plain_table(spark, tmp_path):
    rows = [
        {"id": "1", "title": "Knees", "abstract": KNEE, "year": 1999},
        {"id": "2", "title": "Hüften", "abstract": None, "year": 2001},
    ]
    spark.createDataFrame(rows).write.parquet(str(tmp_path / "plain"))
    assert command("convert", "plain") == command("convert", "-", given=rows)


def executor_above(worker):
    """The executor that runs this Python worker, after checking that this test run started it."""
    table = subprocess.check_output(["ps", "-ww", "-eo", "pid=,ppid=,args="], text=True)
    processes = {
        int(pid): (int(parent), words)
        for pid, parent, words in (line.split(None, 2) for line in table.splitlines())
    }
    ancestors, pid = [], worker
    while pid in processes and pid != os.getpid():
        ancestors.append(pid)
        pid = processes[pid][0]
    assert pid == os.getpid()
    [executor] = [pid for pid in ancestors if EXECUTOR in processes[pid][1]]
    return executor


def test_the_output_is_the_same_when_an_executor_is_killed_midway(spark, tmp_path):
    given, stalled = knees(1200), tmp_path / "stalled"

    def stall_once(batches):
        """Holds one task after its first annotated rows, until its executor is gone."""
        task = pyspark.TaskContext.get()
        for number, batch in enumerate(batches):
            if (task.partitionId(), task.attemptNumber(), number) == (2, 0, 1):
                stalled.with_suffix(".new").write_text(str(os.getpid()))
                stalled.with_suffix(".new").rename(stalled)
                time.sleep(PATIENCE)
            yield batch

    frame = spark.createDataFrame(
        spark.sparkContext.parallelize(given, 4), "id string, text string"
    )
    annotated = focalis.spark.annotate(frame, "text", **TINY)
    held = annotated.mapInArrow(stall_once, annotated.schema)
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(rows_of, held)
        wait_for(lambda: stalled.exists() or job.done())
        assert not job.done(), job.result()
        worker = int(stalled.read_text())
        executor = executor_above(worker)
        os.kill(executor, signal.SIGKILL)
        found = job.result()
    assert from_row(found) == command("annotate", "-", *flags(TINY), given=given)
    with pytest.raises(ProcessLookupError):
        os.kill(executor, 0)
    tracker = spark.sparkContext.statusTracker()
    [stage] = tracker.getJobInfo(max(tracker.getJobIdsForGroup())).stageIds
    assert wait_for(lambda: tracker.getStageInfo(stage).numFailedTasks) >= 1
