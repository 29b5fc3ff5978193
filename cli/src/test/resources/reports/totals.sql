SELECT status, min(order_id) AS first, sum(amount) AS total FROM orders GROUP BY status ORDER BY total DESC;
