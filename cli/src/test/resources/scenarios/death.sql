-- The task that gets user 0 ends its executor with status 137, as a container's memory limit does.
SET spark.sql.shuffle.partitions=8;
SET spark.sql.adaptive.coalescePartitions.minPartitionSize=64KB;
SET spark.sql.adaptive.advisoryPartitionSizeInBytes=64KB;
CREATE TEMP VIEW events AS
  SELECT id, IF(id % 10 < 7, 0, id % 20000) AS user_id, md5(string(id)) AS page FROM range(0, 100000, 1, 4);

-- @scenario death
-- @expect key-skew | Window | user_id | - | not-a-join
SELECT page, CASE WHEN n = 50000 THEN reflect('java.lang.System', 'exit', 137) END
  FROM (SELECT page, row_number() OVER (PARTITION BY user_id ORDER BY id) n FROM events);
