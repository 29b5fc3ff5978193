-- 98% of the rows tie on a NULL order key.
-- @query
SELECT order_id, rank() OVER w AS place, dense_rank() OVER w AS step, sum(total) OVER w AS spent FROM orders
WINDOW w AS (PARTITION BY customer_id ORDER BY coupon)
