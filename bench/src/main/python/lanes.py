"""Times lanes from PySpark, with Unskew off and on. Arguments: RUNS NAME=FOLDER..."""

import statistics
import sys
import time

import pandas as pd
import unskew
from pyspark.sql import DataFrame, SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
runs = int(sys.argv[1])
tables = {name: spark.read.parquet(folder) for name, folder in (a.split("=", 1) for a in sys.argv[2:])}
orders, customers, people = tables["orders"], tables["customers"], tables["people_by_surname"]


@F.pandas_udf("long")
def hour_of(millis: pd.Series) -> pd.Series:
    return millis // 3_600_000


QUERIES = {
    "join, then a pandas UDF": orders.join(customers, "customer_id").select("region", hour_of("ts")),
    "left join hot on the right": customers.join(orders, "customer_id", "left").select("region", "total"),
    "exploding join": people.alias("a")
    .join(people.alias("b"), "surname")
    .where(F.levenshtein("a.street", "b.street") < 2)
    .select("a.person_id", "b.born"),
    "row_number": orders.select(
        "order_id", F.row_number().over(Window.partitionBy("customer_id").orderBy("ts", "order_id"))
    ),
    "median": orders.groupBy("customer_id").agg(F.median("ts")),
}


def checksum(query: DataFrame, enabled: bool) -> tuple[tuple[int, int], float]:
    """Also the seconds that it took."""
    spark.conf.set("spark.unskew.enabled", enabled)
    start = time.perf_counter()
    row = query.select(F.count("*"), F.bit_xor(F.xxhash64("*"))).first()
    return tuple(row), time.perf_counter() - start


print("| From PySpark | Default, wall s | Unskew, wall s | Rules | Answer |")
print("|---|--:|--:|---|---|")
agreed = True
for name, query in QUERIES.items():
    earlier = len(unskew.decisions(spark))
    # The first pair warms the JVM.
    pairs = [(checksum(query, False), checksum(query, True)) for _ in range(1 + runs)]
    same = len({answer for pair in pairs for answer, _ in pair}) == 1
    agreed &= same
    stock, own = (statistics.median(pair[side][1] for pair in pairs[1:]) for side in (0, 1))
    rules = sorted({rule for each in unskew.decisions(spark)[earlier:] for rule in each["rules"]})
    print(f"| {name} | {stock:.1f} | {own:.1f} | {', '.join(rules)} | {'same' if same else 'DIFFERS'} |", flush=True)
sys.exit(0 if agreed else 1)
