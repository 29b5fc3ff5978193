-- Functions that need the size of the key.
-- @query
SELECT order_id, ntile(100) OVER w AS percentile, percent_rank() OVER w AS place FROM orders
WINDOW w AS (PARTITION BY customer_id ORDER BY ts, order_id)
