package dev.unskew.integration.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.integration.Jvm;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Lanes at their default settings, in a JVM with little more than the least heap Spark accepts. */
class MemoryCapTest {
  private static final String CAP = "512m";

  /** A table of 250-byte rows that do not compress away, with this expression as its key. */
  private static String table(int rows, String key) {
    return "(SELECT id, %s AS k, repeat(hex(xxhash64(id)), 14) AS text FROM range(0, %d, 1, 16))"
        .formatted(key, rows);
  }

  @Test
  void lanesFinishInASmallHeap() throws Exception {
    String checksum = "SELECT count(*), bit_xor(xxhash64(*)) FROM ";
    String heavy = table(1_500_000, "IF(id % 10 < 9, 0, id)");
    // A quarter of it, 150 MB of distinct keys, shares the hot key's partition.
    String largeLightSide = table(2_400_000, "id");
    String[] queries = {
      checksum + heavy + " JOIN " + largeLightSide + " USING (k)",
      checksum + largeLightSide + " LEFT JOIN " + heavy + " USING (k)",
      checksum
          + heavy
          + " a SEMI JOIN "
          + heavy
          + " b ON a.k = b.k AND length(a.text) <= length(b.text) + 99",
      checksum
          + "(SELECT rank() OVER w, lag(text) OVER w FROM "
          + heavy
          + " WINDOW w AS (PARTITION BY k ORDER BY text))"
    };
    String stock = run("2g", false, 4, queries);
    String unskew = run(CAP, true, 4, queries);

    assertThat(linesOf("rows", unskew))
        .as(unskew)
        .hasSize(queries.length)
        .isEqualTo(linesOf("rows", stock));
    assertThat(linesOf("rules", unskew)).doesNotContain("rules: []");
  }

  @Test
  void exampleDiesOnStockSparkAndFinishesWithUnskew() throws Exception {
    String query = Files.readString(Jvm.ROOT.resolve("examples/memory-cap.sql"));
    assertThat(run(CAP, false, 200, query)).contains("OutOfMemoryError").doesNotContain("rows:");

    String unskew = run(CAP, true, 200, query);
    String roomyStock = run("2g", false, 200, query);

    assertThat(linesOf("rows", unskew))
        .as(unskew)
        .hasSize(1)
        .isEqualTo(linesOf("rows", roomyStock));
    System.out.printf(
        "Peak resident memory: Unskew under the cap %s, stock Spark in 2 GB %s%n",
        linesOf("VmHWM", unskew), linesOf("VmHWM", roomyStock));
  }

  @Test
  void medianOfMoreValuesThanTheHeapCouldCount() throws Exception {
    assertThat(run(CAP, true, 200, "SELECT median(id) FROM range(0, 8000001, 1, 64)"))
        .contains("rows: [[4000000.0]]", "heavy-aggregate");
  }

  private static String run(String heap, boolean unskew, int partitions, String... queries)
      throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-Xmx" + heap,
                "-XX:+ExitOnOutOfMemoryError",
                "-Dspark.unskew.enabled=" + unskew,
                "-Dspark.sql.shuffle.partitions=" + partitions,
                CappedJob.class.getName()));
    arguments.addAll(List.of(queries));
    return Jvm.start(arguments.toArray(String[]::new)).finish();
  }

  private static List<String> linesOf(String kind, String output) {
    return output.lines().filter(line -> line.startsWith(kind + ":")).toList();
  }
}
