-- One key holds 5% of the rows.
-- @query
SELECT v.visit_id, v.ts, c.region FROM visits v JOIN customers c ON v.mildly_hot = c.customer_id
