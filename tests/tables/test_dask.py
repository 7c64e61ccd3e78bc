"""Fits and scores of Dask DataFrames."""

import os
import subprocess
import sys
from contextlib import ExitStack

import dask
import dask.dataframe as dd
import pandas as pd
import pytest
from dense import assert_close, assert_same_axes
from distributed import Client, LocalCluster
from strategies import mixed_table

from pcamixdata import InputError, MFAmix, PCAmix, PCArot, predict, splitmix, supvar
from pcamixdata.tables.chunks import MERGED_AT_ONCE


@pytest.fixture
def table(rng):
    return mixed_table(rng, 300, 3, [4, 9], gaps=0.1).sort_values("c1", ignore_index=True)


@pytest.mark.parametrize("count", [1, 3, 20])
def test_partitions_equal_the_whole(table, count):
    assert_same_axes(PCAmix(dd.from_pandas(table, npartitions=count)), PCAmix(table))


def test_empty_partitions_row_weights_and_groups(table):
    table["w"] = table.index // 7
    frame, labels = dd.from_pandas(table, npartitions=10), [1, 2, 1, 2, 1]
    found = MFAmix(frame[frame.w > 12], labels, weight_row="w")
    expected = MFAmix(table[table.w > 12], labels, weight_row="w")
    assert_same_axes(found, expected)
    assert_close(found.groups.RV, expected.groups.RV, 1e-10)


def test_two_tables(table):
    frame = dd.from_pandas(table, npartitions=4)
    tables, expected = (frame[["x0", "x1", "x2"]], frame[["c0", "c1"]]), PCAmix(table)
    assert_same_axes(PCAmix(*tables), expected)
    assert_close(predict(expected, *tables).compute(), predict(expected, table))


def test_moments_are_merged_in_a_tree(table):
    widths = []

    def scheduler(graph, keys, **options):
        tasks = dict(graph.__dask_graph__() if hasattr(graph, "__dask_graph__") else graph)
        widths.extend(len(dask.core.get_dependencies(tasks, key)) for key in tasks)
        return dask.get(tasks, keys)

    with dask.config.set(scheduler=scheduler):
        PCAmix(dd.from_pandas(table, npartitions=3 * MERGED_AT_ONCE))
    assert [width for width in sorted(widths) if width > 1] == [3, *[MERGED_AT_ONCE] * 3]


def test_predict_is_lazy(table):
    read = []

    def note(partition):
        read.append(len(partition))
        return partition

    frame = dd.from_pandas(table.astype({"c0": "category"}), npartitions=3)
    result = PCArot(PCAmix(table), 2)
    scores = predict(result, frame.map_partitions(note, meta=frame))
    assert isinstance(scores, dd.DataFrame)
    assert (scores.columns.tolist(), read) == (["dim1.rot", "dim2.rot"], [])
    assert_close(scores.compute(), result.scores)
    assert read == [100] * 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d, lazy: PCAmix(lazy.assign(k=1)), "'k' is constant"),
        (lambda d, lazy: PCAmix(lazy.assign(k=float("inf"))), r"In chunk \d: Infinite .* 'k'"),
        (lambda d, lazy: PCAmix(lazy[lazy.x < 0]), "no rows"),
        (lambda d, lazy: PCAmix(lazy[["x"]], d[["c"]]), "both Dask"),
        (lambda d, lazy: predict(PCAmix(d), lazy[["x", "c"]]), "lacks these variables: 'y'"),
        (lambda d, lazy: predict(PCAmix(d), lazy[["x", "y"]], d[["c"]]), r"compute\(\)"),
        (lambda d, lazy: supvar(PCAmix(d), lazy), r"compute\(\)"),
        (lambda d, lazy: splitmix(lazy), r"compute\(\)"),
    ],
)
def test_bad_calls(small, call, message):
    with pytest.raises(InputError, match=message):
        call(small, dd.from_pandas(small, npartitions=2))


@pytest.fixture
def client(tmp_path):
    """Two worker processes. Dask's own would restart when they die, and then hang on closing."""
    local = {"host": "127.0.0.1", "dashboard_address": None, "processes": False}
    # Even without a dashboard, schedulers and workers open a port for their health checks.
    no_dashboard = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    worker = [sys.executable, "-m", "distributed.cli.dask_worker", "--no-nanny", "--no-dashboard"]
    worker += ["--host=127.0.0.1", "--dashboard-address=127.0.0.1:0", "--nthreads=1"]
    with ExitStack() as stack:
        stack.enter_context(dask.config.set(temporary_directory=str(tmp_path)))
        cluster = LocalCluster(n_workers=0, protocol="tcp", scheduler_kwargs=no_dashboard, **local)
        address = stack.enter_context(cluster).scheduler_address
        for _ in range(2):
            process = subprocess.Popen([*worker, f"--local-directory={tmp_path}", address])
            stack.callback(stack.enter_context(process).kill)
        client = stack.enter_context(Client(address))
        client.wait_for_workers(2, timeout=120)
        yield client


def test_a_cluster_of_two_processes_survives_the_death_of_one(client, table, tmp_path):
    mark, workers = tmp_path / "died", set(client.run(os.getpid).values())
    assert len(workers - {os.getpid()}) == 2

    def die_once(partition):
        if 150 in partition.index and os.getpid() in workers and not mark.exists():
            mark.touch()
            os._exit(1)
        return partition

    frame, expected = dd.from_pandas(table, npartitions=20), PCAmix(table)
    assert_same_axes(PCAmix(frame), expected)
    assert_close(predict(expected, frame).compute(), predict(expected, table), 1e-10)
    assert_same_axes(PCAmix(frame.map_partitions(die_once, meta=frame)), expected)
    assert mark.exists()
    assert len(client.run(os.getpid)) == 1


def test_tables_with_different_partitions_are_refused(housing):
    numbers, levels = housing.select_dtypes("number"), housing.select_dtypes("category")
    parts = dd.from_pandas(numbers, npartitions=3), dd.from_pandas(levels, npartitions=4)
    for call in (PCAmix, lambda *tables: predict(PCAmix(housing), *tables)):
        with pytest.raises(InputError, match="different partitions"):
            call(*parts)


def test_numbers_that_dask_made_text_are_refused(small):
    with pytest.raises(InputError, match="'x' holds numbers as text"):
        PCAmix(dd.from_pandas(pd.concat([small] * 2).astype({"x": object}), npartitions=2))
