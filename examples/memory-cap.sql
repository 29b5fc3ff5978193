-- A reconciliation: a full join in which the guest account (-1) has 90% of the orders. Spark holds
-- all of one key's rows in memory, so in a 512 MB heap it dies of an OutOfMemoryError. Unskew finishes.
SELECT count(*) AS lines, count(name) AS with_account, bit_xor(xxhash64(name, details)) AS checksum
FROM (SELECT id - 1 AS customer_id, concat('account ', id) AS name FROM range(0, 100000, 1, 4)) accounts
FULL JOIN (SELECT IF(id % 10 < 9, -1, id DIV 10) AS customer_id, repeat(hex(xxhash64(id)), 14) AS details
           FROM range(0, 3000000, 1, 32)) orders
USING (customer_id)
