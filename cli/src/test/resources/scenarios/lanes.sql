-- One skew with Unskew loaded: switched off, as a dry run, at work, and declined.
SET spark.sql.shuffle.partitions=16;
SET spark.sql.autoBroadcastJoinThreshold=-1;
SET spark.sql.adaptive.coalescePartitions.enabled=false;
CREATE TEMP VIEW events AS
  SELECT id, IF(id % 10 < 7, 0, id % 20000) AS user_id, md5(string(id)) AS page FROM range(0, 1200000, 1, 12);
CREATE TEMP VIEW users AS SELECT id AS uid, md5(string(-id)) AS name FROM range(0, 20000, 1, 2);

-- @scenario off
-- @expect key-skew | SortMergeJoin | user_id | right | wrong-side, below-threshold
SET spark.unskew.enabled=false;
SELECT page, name, sha2(repeat(page, 12), 512) FROM users LEFT JOIN events ON user_id = uid;

-- @scenario dry-run
-- @expect key-skew | SortMergeJoin | user_id | right | wrong-side, below-threshold
SET spark.unskew.dryRun=true;
SELECT page, name, sha2(repeat(page, 12), 512) FROM users LEFT JOIN events ON user_id = uid;

-- @scenario split
SELECT page, name, sha2(repeat(page, 12), 512) FROM users LEFT JOIN events ON user_id = uid;

-- @scenario split-window
SELECT page, sha2(repeat(string(n), 60), 512)
  FROM (SELECT page, row_number() OVER (PARTITION BY user_id ORDER BY id) n FROM events);

-- @scenario declined
-- @expect key-skew | SortMergeJoin | user_id | left | below-threshold
SELECT page, name, rand(1), work(id, 4000) FROM events JOIN users ON user_id = uid;
