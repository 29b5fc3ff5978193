-- The key is 32 characters long.
-- @query
SELECT v.visit_id, m.tier FROM visits v LEFT JOIN members m ON v.token = m.token
