-- A moving count over a bounded RANGE frame.
-- @query
SELECT order_id, count(*) OVER (PARTITION BY customer_id ORDER BY ts RANGE BETWEEN 200 PRECEDING AND CURRENT ROW) AS burst
FROM orders
