-- A broadcast join whose streamed side comes from a lopsided shuffle.
-- @query
SELECT /*+ BROADCAST(m) */ o.customer_id, m.shift, sum(o.total) AS spent
FROM (SELECT /*+ REPARTITION(customer_id) */ * FROM orders) o JOIN minutes m ON o.ts DIV 60000 = m.minute
GROUP BY o.customer_id, m.shift
