-- An equality and a range condition, where one key has thousands of periods.
-- @query
SELECT q.quote_id, p.price FROM quotes q JOIN prices p
  ON q.product_id = p.product_id AND q.ts >= p.valid_from AND q.ts < p.valid_to
