-- The table is stored in key order, so a third of the map tasks wrote all the hot rows.
-- @query
SELECT o.order_id, o.total, c.region FROM orders_by_customer o JOIN customers c ON o.customer_id = c.customer_id
