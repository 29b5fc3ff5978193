-- Rows of about 400 bytes.
-- @query
SELECT d.*, c.region FROM documents d JOIN customers c ON d.customer_id = c.customer_id
