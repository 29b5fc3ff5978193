-- An explosion in a partition of ordinary size.
-- @query
SELECT a.device_id, b.device_id AS other_id FROM devices a JOIN devices b
  ON a.fingerprint = b.fingerprint AND a.device_id < b.device_id AND levenshtein(a.model, b.model) < 2
