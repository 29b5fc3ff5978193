-- The join under a slowly changing dimension's MERGE: half the source rows have a NULL key.
-- @query
SELECT h.customer_id, h.address, s.customer_id AS new_id, s.address AS new_address
FROM customer_history h FULL JOIN staged_changes s ON h.customer_id = s.merge_key AND h.is_current
