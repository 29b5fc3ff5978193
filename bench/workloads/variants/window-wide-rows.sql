-- Rows of about 400 bytes.
-- @query
SELECT *, lag(title) OVER (PARTITION BY customer_id ORDER BY ts, document_id) AS previous FROM documents
