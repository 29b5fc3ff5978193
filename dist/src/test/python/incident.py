"""The incident, as a job that knows nothing of Unskew."""

import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()


@F.udf("string")
def segment_of(user_id):
    return f"segment {user_id % 7}"


@F.pandas_udf("long")
def with_tax(total: pd.Series) -> pd.Series:
    return total * 6 // 5


dice = F.pmod(F.xxhash64("id"), 100)
events = spark.range(0, 4_000_000, numPartitions=16).select(
    F.when(dice < 38, None).when(dice < 41, 0).otherwise(F.col("id") % 20_000).alias("user_id"),
    (F.col("id") % 1000).alias("amount"),
)
users = spark.range(0, 20_000, numPartitions=2).select(
    F.col("id").alias("user_id"), segment_of("id").alias("segment")
)

totals = (
    events.join(users, "user_id", "left")
    .groupBy("user_id")
    .agg(F.sum("amount").alias("total"), F.max("segment").alias("segment"))
    .withColumn("gross", with_tax("total"))
)
totals.write.mode("overwrite").parquet("totals")

saved = spark.read.parquet("totals")
print("result", saved.where("user_id IS NULL").first())
print("result", saved.select(F.count("*"), F.bit_xor(F.xxhash64(*saved.columns))).first())
