"""Unskew's library for PySpark. Every call is passed to dev.unskew.library in the same jar.

    spark-submit --jars unskew.jar --py-files unskew.jar job.py

It needs the driver's JVM, which a Spark Connect client does not have.
"""

from __future__ import annotations

import json
from typing import Any, Mapping, Sequence

from pyspark.sql import DataFrame, SparkSession

__all__ = ["Join", "TwoPhase", "decisions", "group_by", "join", "keys"]


def keys(
    table: DataFrame,
    *by: str,
    top: int | None = None,
    partitions: int | None = None,
    sample: float | None = None,
    exact: bool = False,
    with_bytes: bool = False,
) -> dict[str, Any]:
    """The most frequent keys, by columns or SQL expressions, as in `unskew keys --format json`."""
    spark = table.sparkSession
    builder = _library(spark).keys(table._jdf, _strings(spark, by))
    builder = builder if top is None else builder.top(top)
    builder = builder if partitions is None else builder.partitions(partitions)
    builder = builder if sample is None else builder.sample(float(sample))
    builder = builder.exact() if exact else builder
    builder = builder.withBytes() if with_bytes else builder
    return _plain(spark, builder.profile())


def join(
    left: DataFrame,
    right: DataFrame,
    on: str | Sequence[str] | Mapping[str, str],
    how: str = "inner",
    *,
    hot_side: str | None = None,
    hot_keys: Sequence[Any] | None = None,
    salts: int | None = None,
    salt_by: str | Sequence[str] = (),
) -> Join:
    """A join on shared columns, or on a {left: right} mapping. A composite hot key is a tuple."""
    spark = left.sparkSession
    builder = _library(spark).join(left._jdf, right._jdf).type(how)
    if isinstance(on, Mapping):
        for left_key, right_key in on.items():
            builder = builder.matching(left_key, right_key)
    else:
        builder = builder.on(_strings(spark, on))
    builder = builder if hot_side is None else builder.hotSide(hot_side)
    builder = builder if salts is None else builder.salts(salts)
    if hot_keys is not None:
        builder = builder.hotKeys(spark._jvm.java.util.ArrayList(list(hot_keys)).toArray())
    return Join(spark, builder.saltBy(_strings(spark, salt_by)))


def group_by(table: DataFrame, *columns: str) -> TwoPhase:
    """A two-phase aggregation by these columns."""
    spark = table.sparkSession
    return TwoPhase(spark, _library(spark).groupBy(table._jdf, _strings(spark, columns)))


def decisions(spark: SparkSession) -> list[dict[str, Any]]:
    """What the extension decided about this session's finished queries, oldest first."""
    return _plain(spark, spark._jvm.dev.unskew.Decisions.of(spark._jsparkSession))


class _Builder:
    def __init__(self, spark: SparkSession, java: Any) -> None:
        self._spark = spark
        self._java = java


class Join(_Builder):
    """Each fix gives the rows of the plain join, or raises IllegalArgumentException."""

    def forecast(self) -> dict[str, Any]:
        """What the plain join would do with its hot keys, and which fix fits."""
        return _plain(self._spark, self._java.forecast())

    def split(self) -> DataFrame:
        """Joins the hot keys by broadcast and the others as usual; NULL keys skip the shuffle."""
        return DataFrame(self._java.split(), self._spark)

    def salted(self) -> DataFrame:
        """Spreads the hot keys' rows, and repeats only their matches."""
        return DataFrame(self._java.salted(), self._spark)

    def salted_everywhere(self) -> DataFrame:
        """Spreads every key's rows, and repeats the whole other side."""
        return DataFrame(self._java.saltedEverywhere(), self._spark)

    def broadcast(self) -> DataFrame:
        """Sends the whole other side to every task."""
        return DataFrame(self._java.broadcast(), self._spark)


class TwoPhase(_Builder):
    """Each measure takes a column and the name for its result."""

    def salts(self, count: int) -> TwoPhase:
        return TwoPhase(self._spark, self._java.salts(count))

    def count(self, *column_and_name: str) -> TwoPhase:
        """Given only a name, counts all rows."""
        return TwoPhase(self._spark, self._java.count(*column_and_name))

    def count_distinct(self, column: str, name: str) -> TwoPhase:
        return TwoPhase(self._spark, self._java.countDistinct(column, name))

    def sum(self, column: str, name: str) -> TwoPhase:
        return TwoPhase(self._spark, self._java.sum(column, name))

    def min(self, column: str, name: str) -> TwoPhase:
        return TwoPhase(self._spark, self._java.min(column, name))

    def max(self, column: str, name: str) -> TwoPhase:
        return TwoPhase(self._spark, self._java.max(column, name))

    def avg(self, column: str, name: str) -> TwoPhase:
        return TwoPhase(self._spark, self._java.avg(column, name))

    def aggregate(self) -> DataFrame:
        return DataFrame(self._java.aggregate(), self._spark)


def _library(spark: SparkSession) -> Any:
    return spark._jvm.dev.unskew.library.Unskew


def _strings(spark: SparkSession, texts: str | Sequence[str]) -> Any:
    items = [texts] if isinstance(texts, str) else list(texts)
    array = spark.sparkContext._gateway.new_array(spark._jvm.java.lang.String, len(items))
    for index, item in enumerate(items):
        array[index] = item
    return array


def _plain(spark: SparkSession, value: Any) -> Any:
    """A Java record as dicts and lists."""
    databind = spark._jvm.com.fasterxml.jackson.databind
    mapper = databind.ObjectMapper().enable(databind.SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
    return json.loads(mapper.writeValueAsString(value))
