-- Two dozen keys hold 3% of the rows each.
-- @query
SELECT v.visit_id, v.ts, c.region FROM visits v JOIN customers c ON v.dozens_hot = c.customer_id
