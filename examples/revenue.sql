-- Revenue per dish and hour. The topic is a table already: its columns come from its JSON.
SELECT window_start AS hour,
       dish,
       COUNT(*) AS orders,
       SUM(CAST(total AS DECIMAL(10, 2))) AS revenue
FROM TUMBLE(TABLE orders, DESCRIPTOR(placed_at), INTERVAL '1' HOUR)
GROUP BY window_start, window_end, dish
ORDER BY hour, revenue DESC;
