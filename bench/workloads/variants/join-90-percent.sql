-- One key holds 90% of the rows.
-- @query
SELECT v.visit_id, v.ts, c.region FROM visits v JOIN customers c ON v.very_hot = c.customer_id
