-- A full outer join with many NULL keys on both sides.
-- @query
SELECT e.event_id, e.amount, l.login_id FROM events e FULL JOIN logins l ON e.user_id = l.user_id
