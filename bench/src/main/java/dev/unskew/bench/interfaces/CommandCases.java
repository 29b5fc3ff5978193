package dev.unskew.bench.interfaces;

import dev.unskew.bench.Timing;
import dev.unskew.bench.workloads.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Each command as a whole process, on a tiny input and on the workloads' tables. */
record CommandCases(Path root, Tables tables, int runs) {
  void run(Path scratch) throws IOException, InterruptedException {
    Path csv = Files.writeString(scratch.resolve("orders.csv"), "customer_id,ts\n1,1\n1,2\n2,3\n");
    Path sql =
        Files.writeString(
            scratch.resolve("places.sql"),
            "SELECT max(nth) FROM (SELECT rank() OVER (PARTITION BY customer_id ORDER BY ts) AS nth FROM orders)");
    Path log = root.resolve("cli/src/test/resources/logs/lanes-spark-4.zstd");
    Path orders = tables.folderOf("orders");

    System.out.println("| Command | Input | Wall (range), peak resident memory |");
    System.out.println("|---|---|--:|");
    time("Three rows of CSV", "keys", csv, "--by", "customer_id");
    time("The orders", "keys", orders, "--by", "customer_id");
    time("Three rows of CSV", "run", sql, "--table", "orders=" + csv);
    time("The orders", "run", sql, "--table", "orders=" + orders);
    time("A small log", "diagnose", log);
    time("Two small logs", "compare", log, log);
  }

  private void time(String input, Object... arguments) throws IOException, InterruptedException {
    List<String> command =
        Stream.concat(Stream.of(root.resolve("unskew")), Stream.of(arguments))
            .map(String::valueOf)
            .toList();
    List<Timing> timings = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      timings.add(Timing.of(command, Map.of()));
    }
    System.out.printf("| %s | %s | %s |%n", arguments[0], input, Timing.describe(timings));
  }
}
