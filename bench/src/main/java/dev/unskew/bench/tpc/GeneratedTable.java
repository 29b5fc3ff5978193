package dev.unskew.bench.tpc;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A table from one of Trino's two generators. */
record GeneratedTable(String name, List<Field> fields, Lines lines) {
  static final int PARTS = 4;

  /** Spark's queries use an older edition's name. */
  private static final Map<String, String> SPARKS_NAMES =
      Map.of("c_last_review_date_sk", "c_last_review_date");

  record Field(String name, String type) {}

  /** The rows of one part, counted from 1, with a {@code |} between fields. */
  interface Lines extends Serializable {
    Stream<String> of(double scale, int part);
  }

  static List<GeneratedTable> tpcds() {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(table ->
            new GeneratedTable(
                table.getName(),
                Stream.of(table.getColumns()).map(GeneratedTable::field).toList(),
                (scale, part) -> lines(table, scale, part)))
        .toList();
  }

  static List<GeneratedTable> tpch() {
    return TpchTable.getTables().stream()
        .map(table -> {
          String name = table.getTableName();
          return new GeneratedTable(
              name,
              table.getColumns().stream().map(GeneratedTable::field).toList(),
              (scale, part) ->
                  Streams.stream(TpchTable.getTable(name).createGenerator(scale, part, PARTS))
                      .map(TpchEntity::toLine));
        })
        .toList();
  }

  private static Stream<String> lines(Table table, double scale, int part) {
    Session session =
        Session.getDefaultSession()
            .withScale(scale)
            .withTable(table)
            .withParallelism(PARTS)
            .withChunkNumber(part);
    return Streams.stream(Results.constructResults(table, session))
        .filter(rows -> !rows.isEmpty())
        .map(rows ->
            rows.getFirst().stream()
                .map(value -> Objects.toString(value, ""))
                .collect(joining("|")));
  }

  private static Field field(Column column) {
    ColumnType type = column.getType();
    return new Field(
        SPARKS_NAMES.getOrDefault(column.getName(), column.getName()),
        switch (type.getBase()) {
          case INTEGER, IDENTIFIER -> "INT";
          case DATE -> "DATE";
          case DECIMAL ->
              "DECIMAL(%d, %d)"
                  .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
          case VARCHAR, CHAR, TIME -> "STRING";
        });
  }

  private static Field field(TpchColumn<?> column) {
    return new Field(
        column.getColumnName(),
        switch (column.getType().getBase()) {
          case INTEGER, IDENTIFIER -> "BIGINT";
          case DATE -> "DATE";
          case DOUBLE -> "DECIMAL(12, 2)";
          case VARCHAR -> "STRING";
        });
  }
}
