-- EXISTS with an extra condition against a hot right side.
-- @query
SELECT c.customer_id, c.region FROM customers c
WHERE EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.customer_id AND o.total > 400 + c.tier * 30)
