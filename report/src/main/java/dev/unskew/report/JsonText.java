package dev.unskew.report;

import tools.jackson.jr.ob.JSON;

/** Writes records, lists, maps and scalars as JSON; an enum is its {@code toString()}. */
final class JsonText {
  private JsonText() {}

  static String of(Record value) {
    return JSON.builder()
            .enable(
                JSON.Feature.PRETTY_PRINT_OUTPUT,
                JSON.Feature.WRITE_NULL_PROPERTIES,
                JSON.Feature.WRITE_RECORD_FIELDS_IN_DECLARATION_ORDER)
            .build()
            .asString(value)
        + "\n";
  }
}
