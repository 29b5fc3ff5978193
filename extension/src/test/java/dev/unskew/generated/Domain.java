package dev.unskew.generated;

import dev.unskew.testing.TestSpark;
import java.util.ArrayList;
import java.util.List;

/**
 * A column's type, and the awkward values that it draws from.
 *
 * @param numeric whether a RANGE frame can have an offset in it
 */
record Domain(String type, boolean numeric, List<String> literals) {
  private static final Domain COLLATED =
      of("STRING COLLATE UTF8_LCASE", false, "'a'; 'A'; 'b'; 'B'; ''; 'ab'; 'aB'; 'c'");

  private static final List<Domain> EVERYWHERE =
      List.of(
          of("INT", true, "0; 1; 2; 3; 4; 5; 7; 8; 12; -1; -3; 40"),
          of("BIGINT", true, "0; -1; 1; 2; 5; 4294967296; 4294967297; -4294967296"),
          of("DOUBLE", true, "'0.0'; '-0.0'; 'NaN'; 'Infinity'; '-Infinity'; 1.5; 2.5; -1"),
          of("DECIMAL(30, 4)", true, "0; 1.0001; 1.0002; -1; 2; 3.5; '1e20'"),
          of("STRING", false, "''; ' '; 'a'; 'A'; 'é'; 'a shared prefix 1'; 'a shared prefix 2'"),
          of("DATE", false, "'1970-01-01'; '1969-12-31'; '2024-02-29'; '9999-12-31'"),
          of("BOOLEAN", false, "true; false"),
          of("BINARY", false, "x''; x'00'; x'0000'; x'ff'; x'7f'"),
          of("ARRAY<DOUBLE>", false, "array(); array(0D); array(-0D); array(NULL); array(1, 2)"),
          of("STRUCT<a: INT, b: STRING>", false, "(1, 'a'); (1, NULL); (NULL, NULL); (2, '')"));

  private static Domain of(String type, boolean numeric, String literals) {
    return new Domain(type, numeric, List.of(literals.split("; ", -1)));
  }

  /** Any domain that this Spark has. */
  static Domain any(Dice dice) {
    List<Domain> domains = new ArrayList<>(EVERYWHERE);
    domains.add(TestSpark.isAtLeast(4, 0) ? COLLATED : EVERYWHERE.get(0));
    return dice.pick(domains);
  }

  /** A value in SQL, now and then NULL. */
  String value(Dice dice) {
    return "CAST(%s AS %s)".formatted(dice.oneIn(7) ? "NULL" : dice.pick(literals), type);
  }

  /** One spelling for all of a group's equal keys, since Spark may show any of them. */
  String canonical(String column) {
    return equals(COLLATED) ? "lower(" + column + ")" : column;
  }
}
