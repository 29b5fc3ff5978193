-- EXISTS under an OR, which Spark plans as an existence join.
-- @query
SELECT c.customer_id, c.region FROM customers c
WHERE c.tier = 0 OR EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.customer_id AND o.total > 400 + c.tier * 30)
