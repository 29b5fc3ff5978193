-- One key holds 90% of the rows.
-- @query
SELECT visit_id, row_number() OVER (PARTITION BY very_hot ORDER BY ts, visit_id) AS nth FROM visits
