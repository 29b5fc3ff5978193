-- One scenario for each cause of a slow stage, and for each reason why AQE leaves a skew alone.
-- @expect gives the findings: kind | operator | key columns | side | AQE's reasons.
-- User 0 has 70% of the events. AQE's thresholds are scaled down to this size.
SET spark.sql.shuffle.partitions=16;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=1MB;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=512KB;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=64KB;
CREATE TEMP VIEW events AS
  SELECT id, IF(id % 10 < 7, 0, id % 20000) AS user_id, md5(string(id)) AS page FROM range(0, 200000, 1, 12);
CREATE TEMP VIEW users AS SELECT id AS uid, md5(string(-id)) AS name FROM range(0, 20000, 1, 2);

-- @scenario even
SELECT page, name, work(id, 2000) FROM events JOIN users ON id % 20000 = uid;

-- @scenario fixed-by-aqe
SELECT page, name, work(id, 600) FROM events JOIN users ON user_id = uid;

-- @scenario below-threshold
-- @expect key-skew | SortMergeJoin | user_id | left | below-threshold
RESET spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes;
RESET spark.sql.adaptive.advisoryPartitionSizeInBytes;
SELECT page, name, work(id, 600) FROM events LEFT JOIN users ON user_id = uid;

-- @scenario below-factor
-- @expect key-skew | SortMergeJoin | user_id | left | below-factor
SET spark.sql.adaptive.skewJoin.skewedPartitionFactor=100;
SELECT page, name, work(id, 600) FROM events JOIN users ON user_id = uid;

-- @scenario aqe-off
-- @expect key-skew | SortMergeJoin | user_id | right | aqe-off
SET spark.sql.adaptive.enabled=false;
SELECT page, name, work(id, 600) FROM users JOIN events ON user_id = uid;

-- @scenario skew-join-off
-- @expect key-skew | ShuffledHashJoin | user_id | left | skew-join-off
SET spark.sql.adaptive.skewJoin.enabled=false;
SELECT /*+ SHUFFLE_HASH(users) */ page, name, work(id, 600) FROM events JOIN users ON user_id = uid;

-- @scenario window
-- @expect key-skew | Window | user_id | - | not-a-join
SELECT page, work(n, 600) FROM (SELECT page, row_number() OVER (PARTITION BY user_id ORDER BY id) n FROM events);

-- @scenario aggregate
-- @expect key-skew | ObjectHashAggregate | user_id | - | not-a-join
SELECT page, work(page, 600) FROM (SELECT explode(collect_set(page)) page FROM events GROUP BY user_id);

-- @scenario write
-- @expect key-skew | WriteFiles | user_id | - | not-a-join
INSERT OVERWRITE DIRECTORY '${dir}/written' USING parquet
  SELECT user_id, page, work(id, 600) w FROM (SELECT /*+ REPARTITION(16, user_id) */ * FROM events);

-- @scenario wrong-side
-- @expect key-skew | SortMergeJoin | user_id | right | wrong-side
SELECT page, name, work(id, 600) FROM users LEFT JOIN events ON user_id = uid;

-- @scenario join-type
-- @expect key-skew | SortMergeJoin | user_id | left | join-type
SELECT page, name, work(id, 600) FROM events FULL JOIN users ON user_id = uid;

-- @scenario plan-shape
-- @expect key-skew | SortMergeJoin | user_id | left | plan-shape
SELECT page, name, work(id, 600)
  FROM events JOIN (SELECT uid % 19000 uid, max(name) name FROM users GROUP BY 1) ON user_id = uid;

-- @scenario user-repartition
-- @expect key-skew | SortMergeJoin | user_id | left | user-repartition
SELECT page, name, work(id, 600)
  FROM (SELECT /*+ REPARTITION(16, user_id) */ * FROM events) JOIN users ON user_id = uid;

-- @scenario extra-shuffle
-- @expect key-skew | SortMergeJoin | user_id | left | extra-shuffle
SELECT user_id, count(w), sum(length(page) + length(name))
  FROM (SELECT *, work(id, 600) w FROM events JOIN users ON user_id = uid) GROUP BY user_id;

-- @scenario extra-shuffle-window
-- @expect key-skew | SortMergeJoin | user_id | left | extra-shuffle
SELECT page, name, work(n, 600) FROM (
  SELECT *, row_number() OVER (PARTITION BY user_id ORDER BY id) n FROM events JOIN users ON user_id = uid);

-- @scenario other-join-blocks
-- @expect key-skew | SortMergeJoin | user_id | left | other-join-blocks
SELECT id % 3, count(w) + sum(length(page) + length(name))
  FROM (SELECT *, work(id, 600) w FROM events JOIN users ON user_id = uid) GROUP BY 1
UNION ALL
SELECT user_id, sum(id + length(page) + length(name)) FROM events JOIN users ON user_id = uid GROUP BY 1;

-- @scenario cost-rejected
-- @expect key-skew | SortMergeJoin | user_id | left | cost-rejected
SET spark.sql.adaptive.customCostEvaluatorClass=RunScenarios$AgainstSplits;
SELECT page, name, work(id, 600) FROM events JOIN users ON user_id = uid;

-- @scenario sizes-averaged
-- @expect key-skew | SortMergeJoin | user_id | left | sizes-averaged
SET spark.sql.shuffle.partitions=2001;
SELECT page, name, work(id, 600) FROM events JOIN users ON user_id = uid;

-- @scenario unsplittable-block
-- @expect key-skew | SortMergeJoin | user_id | left | unsplittable-block
SELECT page, name, work(id, 600) FROM (SELECT /*+ COALESCE(1) */ * FROM events) JOIN users ON user_id = uid;

-- @scenario broadcast-stream
-- @expect key-skew | BroadcastHashJoin | user_id | left | broadcast-stream
SELECT /*+ BROADCAST(users) */ page, name, work(id, 600)
  FROM (SELECT /*+ REPARTITION(16, user_id) */ * FROM events) JOIN users ON user_id = uid;

-- @scenario non-equi-join
-- @expect explosion | BroadcastNestedLoopJoin | - | - | non-equi-join, exploding-join
SELECT /*+ BROADCAST(b) */ work(a.id * 1000 + b.id, 2000)
  FROM range(0, 8000, 1, 8) a JOIN range(0, 500, 1, 1) b ON a.id < 1000 + b.id % 2 OR a.id % 500 = b.id;

-- @scenario exploding-join
-- @expect explosion | SortMergeJoin | k | - | below-threshold, below-factor, exploding-join
CREATE TEMP VIEW sessions AS SELECT id, IF(id < 1000, 0, id) k FROM range(0, 100000, 1, 4);
SET spark.sql.adaptive.coalescePartitions.enabled=false;
SELECT work(a.id * 1000 + b.id, 4000) FROM sessions a JOIN sessions b ON a.k = b.k;

-- @scenario exploding-pairs
-- @expect explosion | SortMergeJoin | k | - | below-threshold, below-factor, exploding-join
CREATE TEMP VIEW sessions AS SELECT id, IF(id < 2400, 0, id) k, string(id) tag FROM range(0, 100000, 1, 4);
SET spark.sql.adaptive.coalescePartitions.enabled=false;
SELECT a.id FROM sessions a JOIN sessions b ON a.k = b.k AND md5(concat(a.tag, b.tag)) < '0001';

-- @scenario input-skew
-- @expect input-skew | Scan parquet | - | - | -
INSERT OVERWRITE DIRECTORY '${dir}/events' USING parquet SELECT /*+ COALESCE(1) */ * FROM events;
INSERT OVERWRITE DIRECTORY '${dir}/crumbs' USING parquet SELECT * FROM events WHERE id % 50 = 0;
CREATE TEMP VIEW uneven USING parquet OPTIONS (path '${dir}/{events,crumbs}');
SET spark.sql.files.minPartitionNum=8;
SELECT page, work(id, 800) FROM uneven;

-- @scenario from-files
-- @expect key-skew | SortMergeJoin | user_id | left | join-type, unsplittable-block
SELECT page, name, work(id, 600) FROM parquet.`${dir}/events` FULL JOIN users ON user_id = uid;

-- @scenario too-few-partitions
-- @expect too-few-partitions | SortMergeJoin | id | - | -
SET spark.sql.shuffle.partitions=2;
SELECT page, name, work(id, 300) FROM events LEFT JOIN users ON id = uid;

-- @scenario global-window
-- @expect too-few-partitions | Window | - | - | not-a-join
SELECT page, work(n, 600) FROM (SELECT page, row_number() OVER (ORDER BY id) n FROM events);

-- @scenario straggler
-- @expect straggler | SortMergeJoin | - | - | -
SET spark.sql.adaptive.coalescePartitions.enabled=false;
SELECT page, name, CASE WHEN id = 77 THEN reflect('java.lang.Thread', 'sleep', 6000L) END
  FROM events LEFT JOIN users ON id = uid;

-- @scenario rdd
-- @expect key-skew | groupBy | - | - | -
SELECT user_id FROM events;

-- @scenario streaming
-- @expect key-skew | StreamingSymmetricHashJoin | user_id | left | streaming
SET spark.sql.shuffle.partitions=8;
SELECT a.page, work(a.id, 600)
  FROM arrivals a JOIN (SELECT id uid FROM arrivals WHERE id < 20000) b ON a.user_id = b.uid;
