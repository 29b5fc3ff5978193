package dev.unskew.generated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.unskew.generated.GeneratedQuery.Focus;
import dev.unskew.testing.Differential;
import dev.unskew.testing.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Seeded queries. {@code -Dseeds=500 -DfirstSeed=1000} searches further. */
class GeneratedQueryTest {
  private static final long FIRST_SEED = Long.getLong("firstSeed", 0);
  private static final long SEEDS = Long.getLong("seeds", 20);

  @TestFactory
  Stream<DynamicTest> joins() {
    return cases(Focus.JOIN);
  }

  @TestFactory
  Stream<DynamicTest> windows() {
    return cases(Focus.WINDOW);
  }

  @TestFactory
  Stream<DynamicTest> aggregates() {
    return cases(Focus.AGGREGATE);
  }

  /** One query may rightly have no lane, as when a side is empty, so lanes are counted last. */
  private static Stream<DynamicTest> cases(Focus focus) {
    List<Run> runs = new ArrayList<>();
    Stream<DynamicTest> queries =
        LongStream.range(FIRST_SEED, FIRST_SEED + SEEDS)
            .mapToObj(seed -> dynamicTest("seed " + seed, () -> runs.add(check(focus, seed))));
    return Stream.concat(
        queries, Stream.of(dynamicTest("most had a lane", () -> countLanes(focus, runs))));
  }

  private static Run check(Focus focus, long seed) {
    Differential query = GeneratedQuery.of(focus, seed);
    Run run = query.assertSameOutcome();
    query.require(
        run.failure() == null || run.error().equals("ARITHMETIC_OVERFLOW"),
        "Both runs failed with " + run.error());
    return run;
  }

  private static void countLanes(Focus focus, List<Run> runs) {
    long lanes = runs.stream().filter(Run::hasLane).count();
    System.out.printf("%s: %d of %d generated queries had a lane%n", focus, lanes, runs.size());
    assertThat(lanes).isGreaterThanOrEqualTo(runs.size() / 2);
  }
}
