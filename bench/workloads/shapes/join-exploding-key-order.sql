-- An explosion whose rows all come from one map task.
-- @query
SELECT a.person_id, b.person_id AS other_id FROM people_by_surname a JOIN people_by_surname b
  ON a.surname = b.surname AND a.person_id < b.person_id AND levenshtein(a.street, b.street) + abs(a.born - b.born) < 40
