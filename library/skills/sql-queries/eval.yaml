# Model-labelled. Odd cases are for improving the text, and even ones for judging it.
max_tokens: 140
context: |
  SQLite tables: customers(id, name, city, email) and orders(id, customer_id, total, status, placed_on).
  placed_on is 'YYYY-MM-DD'. Write one query that returns only what is asked for.
database: |
  CREATE TABLE customers(id INTEGER PRIMARY KEY, name TEXT, city TEXT, email TEXT);
  CREATE TABLE orders(id INTEGER PRIMARY KEY, customer_id INTEGER, total REAL, status TEXT, placed_on TEXT);
  INSERT INTO customers VALUES (1,'Ana','Oslo','a@x.org'),(2,'Bo','Oslo',NULL),(3,'Cy','Rome','c@y.com'),
    (4,'Di','Lima','a@x.org'),(5,'Ed',NULL,NULL),(6,'Flo','Rome','f@x.org'),(7,'Gus','Oslo','g@y.com');
  INSERT INTO orders VALUES (1,1,50,'paid','2023-12-31'),(2,1,120,'paid','2024-01-15'),(3,2,30,'refunded','2024-01-20'),
    (4,3,200,'paid','2024-02-01'),(5,3,80,'open','2024-03-05'),(6,3,15,'paid','2024-03-31'),(7,NULL,60,'open','2025-01-02'),
    (8,6,99,'refunded','2024-02-29');
cases:
  - {split: tune, prompt: "The names of customers who have no email.", sql: "SELECT name FROM customers WHERE email IS NULL"}
  - {prompt: "The ids of orders that have no customer.", sql: "SELECT id FROM orders WHERE customer_id IS NULL"}
  - {split: tune, prompt: "The names of customers who have never ordered.", sql: "SELECT name FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = c.id)"}
  - {prompt: "The names of customers who have no order with status 'open'.", sql: "SELECT name FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = c.id AND status = 'open')"}
  - {split: tune, prompt: "Every customer's name and number of orders, including zero.", sql: "SELECT name, count(o.id) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id"}
  - {prompt: "Every customer's name and the sum of their order totals, 0 if they have none.", sql: "SELECT name, coalesce(sum(total), 0) FROM customers c LEFT JOIN orders o ON o.customer_id = c.id GROUP BY c.id"}
  - {split: tune, prompt: "The number of orders placed in 2024.", sql: "SELECT count(*) FROM orders WHERE placed_on LIKE '2024%'"}
  - {prompt: "The sum of the totals of orders placed in March 2024.", sql: "SELECT sum(total) FROM orders WHERE placed_on LIKE '2024-03%'"}
  - {split: tune, prompt: "Each month as 'YYYY-MM', with its sum of order totals.", sql: "SELECT substr(placed_on, 1, 7), sum(total) FROM orders GROUP BY 1"}
  - {prompt: "Each year as the text 'YYYY', with its number of orders.", sql: "SELECT substr(placed_on, 1, 4), count(*) FROM orders GROUP BY 1"}
  - {split: tune, prompt: "The names of customers with more than one order.", sql: "SELECT name FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id HAVING count(*) > 1"}
  - {prompt: "The cities that have at least two customers.", sql: "SELECT city FROM customers GROUP BY city HAVING count(*) >= 2"}
  - {split: tune, prompt: "The emails that more than one customer has.", sql: "SELECT email FROM customers WHERE email IS NOT NULL GROUP BY email HAVING count(*) > 1"}
  - {prompt: "The number of different cities that customers live in.", sql: "SELECT count(DISTINCT city) FROM customers"}
  - {split: tune, prompt: "The ids of the three largest orders, largest first.", sql: "SELECT id FROM orders ORDER BY total DESC LIMIT 3"}
  - {prompt: "The id of the most recent order.", sql: "SELECT id FROM orders ORDER BY placed_on DESC LIMIT 1"}
  - {split: tune, prompt: "The ids of orders whose total is above the average.", sql: "SELECT id FROM orders WHERE total > (SELECT avg(total) FROM orders)"}
  - {prompt: "The second highest order total.", sql: "SELECT total FROM orders ORDER BY total DESC LIMIT 1 OFFSET 1"}
  - {split: tune, prompt: "The name of the customer who has spent the most in total.", sql: "SELECT name FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id ORDER BY sum(total) DESC LIMIT 1"}
  - {prompt: "The name of the customer with the most orders.", sql: "SELECT name FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id ORDER BY count(*) DESC LIMIT 1"}
  - {split: tune, prompt: "The names of customers with an order whose status is 'paid', each name once.", sql: "SELECT DISTINCT name FROM customers c JOIN orders o ON o.customer_id = c.id WHERE status = 'paid'"}
  - {prompt: "The cities of customers who have an order over 40, each city once.", sql: "SELECT DISTINCT city FROM customers c JOIN orders o ON o.customer_id = c.id WHERE total > 40"}
  - {split: tune, prompt: "Each status with its average order total.", sql: "SELECT status, avg(total) FROM orders GROUP BY status"}
  - {prompt: "For each city that has orders: the city and the sum of its order totals.", sql: "SELECT city, sum(total) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY city"}
  - {split: tune, prompt: "The percentage of orders whose status is 'refunded'.", sql: "SELECT 100.0 * sum(status = 'refunded') / count(*) FROM orders"}
  - {prompt: "The percentage of customers who have an email.", sql: "SELECT 100.0 * count(email) / count(*) FROM customers"}
  - {split: tune, prompt: "The names of customers whose email ends in '.org'.", sql: "SELECT name FROM customers WHERE email LIKE '%.org'"}
  - {prompt: "Each customer's name and city, with 'unknown' for a missing city.", sql: "SELECT name, coalesce(city, 'unknown') FROM customers"}
  - {split: tune, prompt: "For each customer who has ordered: the name and the date of the latest order.", sql: "SELECT name, max(placed_on) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.id"}
  - {prompt: "The ids of the orders of customers in Rome.", sql: "SELECT o.id FROM customers c JOIN orders o ON o.customer_id = c.id WHERE city = 'Rome'"}
  - {split: tune, prompt: "The number of days between the first and the last order.", sql: "SELECT julianday(max(placed_on)) - julianday(min(placed_on)) FROM orders"}
  - {prompt: "Each order's id and its due date, which is 30 days after it was placed.", sql: "SELECT id, date(placed_on, '+30 days') FROM orders"}
