-- Generators for every workload. ${rows} is the size of a fact table; each table is saved as Parquet, one file a range slice.

-- @table events
-- Clickstream: 38% logged out (NULL), 3% one monitoring account.
SELECT id AS event_id,
       CASE WHEN pmod(xxhash64(id, 1), 100) < 38 THEN NULL
            WHEN pmod(xxhash64(id, 1), 100) < 41 THEN 'svc-healthcheck'
            ELSE concat('u_', pmod(xxhash64(id, 2), ${rows} DIV 12)) END AS user_id,
       pmod(xxhash64(id, 3), 86400000) AS ts,
       pmod(xxhash64(id, 4), 10000) AS amount,
       concat('/p/', pmod(xxhash64(id, 5), 50000)) AS page
FROM range(0, ${rows}, 1, 64)

-- @table users
SELECT CASE WHEN id = 0 THEN 'svc-healthcheck' ELSE concat('u_', id) END AS user_id,
       concat('seg_', id % 7) AS segment,
       pmod(xxhash64(id, 6), 3650) AS age_days
FROM range(0, ${rows} DIV 12, 1, 16)

-- @table orders
-- 35% belong to the guest customer -1. product_id has a long Zipf-like tail. coupon is mostly NULL.
SELECT id AS order_id,
       CASE WHEN pmod(xxhash64(id, 11), 100) < 35 THEN -1 ELSE pmod(xxhash64(id, 12), ${rows} DIV 12) END AS customer_id,
       CAST(pow(1 - pmod(xxhash64(id, 13), 1000000) / 1000001D, -3) AS BIGINT) % (${rows} DIV 12) AS product_id,
       pmod(xxhash64(id, 14), 86400000) AS ts,
       CAST(pmod(xxhash64(id, 15), 50000) / 100 AS DECIMAL(10, 2)) AS total,
       CASE WHEN pmod(xxhash64(id, 16), 50) = 0 THEN concat('c', id % 97) END AS coupon
FROM range(0, ${rows}, 1, 64)

-- @table customers
SELECT id AS customer_id, concat('region_', pmod(id, 23)) AS region, pmod(xxhash64(id, 21), 5) AS tier
FROM range(-1, ${rows} DIV 11, 1, 16)

-- @table accounts
SELECT id AS customer_id, pmod(xxhash64(id, 22), 100000) AS credit
FROM range(-1, ${rows} DIV 12, 1, 16) WHERE id = -1 OR pmod(xxhash64(id, 23), 10) > 0

-- @table tickets
SELECT id AS ticket_id, pmod(xxhash64(id, 24), ${rows} DIV 12) AS customer_id, pmod(xxhash64(id, 25), 600) AS minutes
FROM range(0, ${rows} DIV 6, 1, 16)
UNION ALL SELECT -id, -1, id FROM range(1, 4, 1, 1)

-- @table products
SELECT id AS product_id, concat('cat_', id % 41) AS category FROM range(0, ${rows} DIV 12, 1, 16)

-- @table people
-- Small, but one surname is so common that a self-join on it makes about 8 pairs per fact row.
SELECT id AS person_id,
       CASE WHEN pmod(xxhash64(id, 31), ${rows} DIV 24) < sqrt(${rows} * 8) THEN 'smith' ELSE concat('n', id DIV 3) END AS surname,
       pmod(xxhash64(id, 32), 30000) AS born, hex(xxhash64(id, 33) % 100000) AS street
FROM range(0, ${rows} DIV 24, 1, 16)

-- @table sales
-- No skew at all.
SELECT id AS sale_id, pmod(xxhash64(id, 41), ${rows} DIV 12) AS customer_id, pmod(xxhash64(id, 42), 86400000) AS ts,
       pmod(xxhash64(id, 43), 10000) AS amount
FROM range(0, ${rows}, 1, 64)

-- @table orders_by_customer
-- The orders, stored in key order: the guest's are all in the first files.
SELECT id AS order_id, IF(id < ${rows} * 0.35, -1, id DIV 12) AS customer_id,
       CAST(pmod(xxhash64(id, 15), 50000) / 100 AS DECIMAL(10, 2)) AS total
FROM range(0, ${rows}, 1, 64)

-- @table people_by_surname
-- The people, stored in key order: every Smith is in the first file.
SELECT id AS person_id, IF(id < sqrt(${rows} * 2), 'smith', concat('n', id DIV 3)) AS surname,
       pmod(xxhash64(id, 32), 30000) AS born, hex(xxhash64(id, 33) % 100000) AS street
FROM range(0, ${rows} DIV 24, 1, 16)

-- @table logins
-- A third have no user; the others name each user at most once.
SELECT id AS login_id, IF(pmod(xxhash64(id, 51), 3) = 0, NULL, concat('u_', id)) AS user_id
FROM range(0, ${rows} DIV 2, 1, 64)

-- @table staged_changes
-- The source of a slowly changing dimension's merge: each change comes once more with a NULL key, to be inserted.
SELECT IF(id % 2 = 0, id DIV 2, NULL) AS merge_key, id DIV 2 AS customer_id, pmod(xxhash64(id DIV 2, 52), 1000) AS address
FROM range(0, ${rows}, 1, 64)

-- @table customer_history
SELECT id AS customer_id, pmod(xxhash64(id, 53), 1000) AS address, pmod(xxhash64(id, 54), 10) > 0 AS is_current
FROM range(0, ${rows} DIV 2, 1, 64)

-- @table follows
-- A graph in which account 0 follows, and is followed by, thousands.
SELECT IF(pmod(xxhash64(id, 61), ${rows} DIV 12) < sqrt(${rows} * 8), 0, pmod(xxhash64(id, 62), ${rows} DIV 24)) AS follower,
       IF(pmod(xxhash64(id, 63), ${rows} DIV 12) < sqrt(${rows} * 8), 0, pmod(xxhash64(id, 64), ${rows} DIV 24)) AS followed
FROM range(0, ${rows} DIV 12, 1, 16)

-- @table prices
-- Each product has one period, but for product 20, whose price changes every 10 seconds.
SELECT id AS product_id, 0L AS valid_from, 86400000L AS valid_to, pmod(xxhash64(id, 65), 10000) AS price
FROM range(0, ${rows} DIV 12, 1, 16) WHERE id <> 20
UNION ALL SELECT 20, id * 10000, (id + 1) * 10000, pmod(xxhash64(id, 66), 10000) FROM range(0, 8640, 1, 4)

-- @table quotes
SELECT id AS quote_id, IF(pmod(xxhash64(id, 67), 100) < 2, 20, pmod(xxhash64(id, 68), ${rows} DIV 12)) AS product_id,
       pmod(xxhash64(id, 69), 86400000) AS ts
FROM range(0, ${rows} DIV 12, 1, 16)

-- @table devices
-- One fingerprint is shared by too few devices to swell its partition, yet by enough to make most of the pairs.
SELECT id AS device_id, IF(pmod(xxhash64(id, 71), ${rows} DIV 2) < sqrt(${rows} * 2), 0, id) AS fingerprint,
       hex(xxhash64(id, 72) % 100000) AS model
FROM range(0, ${rows} DIV 2, 1, 64)

-- @table minutes
SELECT id AS minute, concat('shift_', id DIV 480) AS shift FROM range(0, 1440, 1, 1)

-- @table visits
-- One key column for each degree of skew; every one joins to customers or to members.
SELECT id AS visit_id, pmod(xxhash64(id, 81), 86400000) AS ts,
       IF(dice < 5, 7, anyone) AS mildly_hot, IF(dice < 90, 7, anyone) AS very_hot,
       IF(dice < 72, pmod(xxhash64(id, 82), 24), anyone) AS dozens_hot,
       md5(string(IF(dice < 35, 7, anyone))) AS token,
       date_add(DATE'2020-01-01', int(IF(dice < 35, 7, anyone) % 1000)) AS joined,
       CAST(IF(dice < 35, 7, anyone) DIV 1000 AS DECIMAL(20, 2)) AS branch
FROM (SELECT id, pmod(xxhash64(id, 83), 100) AS dice, pmod(xxhash64(id, 84), ${rows} DIV 12) AS anyone FROM range(0, ${rows}, 1, 64))

-- @table members
SELECT md5(string(id)) AS token, date_add(DATE'2020-01-01', int(id % 1000)) AS joined,
       CAST(id DIV 1000 AS DECIMAL(20, 2)) AS branch, pmod(xxhash64(id, 85), 5) AS tier
FROM range(0, ${rows} DIV 12, 1, 16)

-- @table documents
-- Fewer, wider rows: about 400 bytes each.
SELECT id AS document_id, IF(pmod(xxhash64(id, 91), 100) < 35, -1, pmod(xxhash64(id, 92), ${rows} DIV 12)) AS customer_id,
       pmod(xxhash64(id, 93), 86400000) AS ts, sha2(string(id), 512) AS title, repeat(sha2(string(-id), 512), 2) AS body
FROM range(0, ${rows} DIV 6, 1, 64)
