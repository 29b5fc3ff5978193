package dev.unskew.generated;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A query that has {@code id} and the {@link #COLUMNS}, so that any step can read any other.
 *
 * @param results the names of the columns that its last step computed
 */
record Relation(String sql, List<String> results) {
  /** A hot key, a second key, an order key, a number, a decimal and a mostly NULL string. */
  static final String COLUMNS = "k, j, o, n, d, s";

  /** {@code SELECT columns, results AS r0, ... rest}. */
  static Relation select(String columns, List<String> results, String rest) {
    List<String> names = IntStream.range(0, results.size()).mapToObj(i -> "r" + i).toList();
    String named =
        IntStream.range(0, results.size())
            .mapToObj(i -> ", " + results.get(i) + " AS " + names.get(i))
            .collect(joining());
    return new Relation("SELECT " + columns + named + "\n" + rest, names);
  }

  /** As a subquery. Its results go into {@code id}, so that a wrong one still shows above. */
  String asInput() {
    if (results.isEmpty()) {
      return "(" + sql + ")";
    }
    String texts =
        results.stream().map(name -> "nvl(string(" + name + "), '')").collect(joining(", "));
    return "(SELECT xxhash64(id, %s) AS id, %s FROM (%s))".formatted(texts, COLUMNS, sql);
  }
}
