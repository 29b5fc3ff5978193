-- The key is a date and a wide decimal, on the side that a left join may not split.
-- @query
SELECT m.tier, v.visit_id FROM members m LEFT JOIN visits v ON v.joined = m.joined AND v.branch = m.branch
