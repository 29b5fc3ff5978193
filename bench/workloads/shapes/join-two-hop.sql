-- Two hops through a celebrity.
-- @query
SELECT a.follower, b.followed FROM follows a JOIN follows b ON a.followed = b.follower AND a.follower <> b.followed
