"""Run by PySparkIT through spark-submit, with the path of docs/fixing-skew.md."""

import datetime
import re
import sys
import unittest
from pathlib import Path

import pandas as pd
import unskew
from pyspark.errors import IllegalArgumentException
from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.config("spark.sql.shuffle.partitions", 4).getOrCreate()
spark.sparkContext.setLogLevel("ERROR")

events = spark.range(0, 600, numPartitions=3).selectExpr(
    "id AS event_id",
    "CASE WHEN id % 10 < 3 THEN -1 WHEN id % 10 > 6 THEN id % 41 END AS user_id",
    "id % 17 AS amount",
)
users = spark.range(-1, 60, numPartitions=2).selectExpr("id AS user_id", "string(id % 3) AS segment")


class RowsTest(unittest.TestCase):
    def assert_same(self, expected, actual):
        self.assertEqual(expected.dtypes, actual.dtypes)
        self.assertCountEqual(expected.collect(), actual.collect())


class LaneTest(RowsTest):
    def tearDown(self):
        spark.conf.unset("spark.unskew.testing.force")

    def both_ways(self, query):
        """Asserts stock Spark's rows, and returns Unskew's decisions."""
        spark.conf.set("spark.unskew.enabled", False)
        expected = query().collect()
        earlier = len(unskew.decisions(spark))
        spark.conf.set("spark.unskew.enabled", True)
        spark.conf.set("spark.unskew.testing.force", True)
        self.assertCountEqual(expected, query().collect())
        return unskew.decisions(spark)[earlier:]

    def assert_lane(self, rule, query):
        decisions = self.both_ways(query)
        self.assertIn(rule, [each for decision in decisions for each in decision["rules"]], decisions)

    def test_udfs_below_and_above_a_join_run_once_for_each_row(self):
        below, above = spark.sparkContext.accumulator(0), spark.sparkContext.accumulator(0)

        @F.udf("string")
        def shout(segment):
            below.add(1)
            return segment + "!"

        @F.pandas_udf("long")
        def doubled(amount: pd.Series) -> pd.Series:
            above.add(len(amount))
            return amount * 2

        loud = users.withColumn("segment", shout("segment"))
        self.assert_lane(
            "split-join",
            lambda: events.join(loud, "user_id", "left").withColumn("twice", doubled("amount")),
        )
        self.assertEqual((2 * 61, 2 * 600), (below.value, above.value))

    def test_a_udf_above_a_window(self):
        rank = F.row_number().over(Window.partitionBy("user_id").orderBy("event_id"))
        label = F.udf(lambda number: f"#{number}")
        self.assert_lane("window", lambda: events.select("event_id", label(rank)))

    def test_apply_in_pandas_sees_whole_groups(self):
        def size(group):
            return pd.DataFrame({"rows": [len(group)], "first": [group["event_id"].min()]})

        joined = lambda: events.join(users, "user_id", "left").groupBy("user_id")
        decisions = self.both_ways(lambda: joined().applyInPandas(size, "rows long, first long"))
        self.assertTrue(decisions, "neither a lane nor a reason")

    def test_a_pandas_aggregate_sees_whole_groups(self):
        @F.pandas_udf("double")
        def median(amount: pd.Series) -> float:
            return amount.median()

        joined = lambda: events.join(users, "user_id", "left").groupBy("user_id")
        self.assertTrue(self.both_ways(lambda: joined().agg(median("amount"))))


class LibraryTest(RowsTest):
    def test_profile(self):
        profile = unskew.keys(events, "user_id", top=2, partitions=8, exact=True, with_bytes=True)
        self.assertEqual(600, profile["rows"])
        self.assertEqual(
            [([None], 240, 0.4), ([-1], 180, 0.3)],
            [(key["value"], key["count"], key["byteShare"]) for key in profile["keys"]],
        )

    def test_forecast(self):
        forecast = unskew.join(events, users, {"user_id": "user_id + 0"}, "left").forecast()
        self.assertEqual(("left", 240), (forecast["type"], forecast["leftNullRows"]))

    def test_every_fix(self):
        join = unskew.join(events, users, "user_id", "full", hot_keys=[-1], salt_by="event_id")
        for fix in join.split, join.salted, join.salted_everywhere, join.broadcast:
            with self.subTest(fix.__name__):
                self.assert_same(events.join(users, "user_id", "full"), fix())

    def test_a_composite_hot_key_with_a_date(self):
        day = datetime.date(2024, 5, 1)
        left, right = (table.withColumn("day", F.lit(day)) for table in (users, events))
        on = ["user_id", "day"]
        fixed = unskew.join(left, right, on, hot_side="right", hot_keys=[(-1, day)], salts=3)
        self.assert_same(left.join(right, on), fixed.salted())

    def test_two_phases(self):
        measures = unskew.group_by(events, "user_id").salts(3).count("n").count("amount", "c")
        for name in "count_distinct", "sum", "min", "max", "avg":
            measures = getattr(measures, name)("amount", name)
        plain = [getattr(F, name)("amount").alias(name) for name in measures.aggregate().columns[3:]]
        counts = [F.count("*").alias("n"), F.count("amount").alias("c")]
        self.assert_same(events.groupBy("user_id").agg(*counts, *plain), measures.aggregate())

    def test_a_refusal_gives_its_reason(self):
        with self.assertRaisesRegex(IllegalArgumentException, "cast one"):
            unskew.join(events, users, {"user_id": "segment"}).split()

    def test_the_examples_in_the_docs(self):
        plain = {
            "joined": events.join(users, "user_id", "left"),
            "totals": events.groupBy("user_id").agg(
                F.count_distinct("amount").alias("amounts"), F.avg("amount").alias("mean")
            ),
        }
        examples = re.findall(r"```python\n(.*?)```", Path(sys.argv[1]).read_text(), re.DOTALL)
        self.assertTrue(examples)
        for example in examples:
            with self.subTest(example):
                names = {"spark": spark, "events": events, "users": users, "F": F}
                exec(example, names)
                self.assertTrue(plain.keys() & names.keys())
                for name in plain.keys() & names.keys():
                    self.assert_same(plain[name], names[name])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], testRunner=unittest.TextTestRunner(sys.stdout))
