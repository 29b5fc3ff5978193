-- Two dozen keys hold 3% of the rows each.
-- @query
SELECT visit_id, row_number() OVER (PARTITION BY dozens_hot ORDER BY ts, visit_id) AS nth FROM visits
