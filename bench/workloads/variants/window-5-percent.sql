-- One key holds 5% of the rows.
-- @query
SELECT visit_id, row_number() OVER (PARTITION BY mildly_hot ORDER BY ts, visit_id) AS nth FROM visits
