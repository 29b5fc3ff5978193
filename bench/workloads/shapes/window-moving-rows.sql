-- A moving sum over a bounded ROWS frame.
-- @query
SELECT order_id, sum(ts) OVER (PARTITION BY customer_id ORDER BY ts, order_id ROWS BETWEEN 5 PRECEDING AND 2 FOLLOWING) AS recent
FROM orders
