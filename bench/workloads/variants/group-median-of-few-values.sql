-- A median of decimals with only 50,000 distinct values, so that partial aggregation shrinks the hot group.
-- @query
SELECT customer_id, median(total) AS typical, count(ts) AS orders FROM orders GROUP BY customer_id
