package dev.unskew.generated;

import java.util.List;

/** Joins of every type and strategy. */
final class Joins {
  private Joins() {}

  static Relation of(Dice dice, Relation left, Relation right) {
    String condition =
        "l.k %s r.k%s%s"
            .formatted(
                dice.pick("=", "=", "<=>"),
                dice.oneIn(5) ? " AND l.j = r.j" : "",
                dice.pick(
                    "",
                    "",
                    " AND l.n < r.n",
                    " AND l.d > r.d + 900",
                    " AND l.j + r.j = 4",
                    " AND l.o <= r.o",
                    " AND l.j > 0"));
    String type =
        dice.pick(
            "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "FULL", "SEMI", "ANTI", "EXISTS");
    if (type.equals("EXISTS")) {
      return Relation.select(
          "l.*",
          List.of("EXISTS (SELECT 1 FROM %s r WHERE %s)".formatted(right.asInput(), condition)),
          "FROM " + left.asInput() + " l");
    }
    String hint =
        dice.pick(
            "",
            "",
            "",
            "",
            "/*+ SHUFFLE_HASH(l) */ ",
            "/*+ SHUFFLE_HASH(r) */ ",
            "/*+ BROADCAST(r) */ ");
    String columns =
        type.equals("SEMI") || type.equals("ANTI")
            ? "l.*"
            : "xxhash64(nvl(l.id, -1), nvl(r.id, -1)) AS id, %s.k, r.j, l.o, l.n, r.d, r.s"
                .formatted(type.equals("RIGHT") ? "r" : "l");
    return Relation.select(
        hint + columns,
        List.of(),
        "FROM %s l\n%s JOIN %s r ON %s"
            .formatted(left.asInput(), type, right.asInput(), condition));
  }
}
