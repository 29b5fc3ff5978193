package dev.unskew.eventlog.diagnosis;

import dev.unskew.eventlog.model.SqlMetrics;
import dev.unskew.eventlog.model.Stage;
import dev.unskew.eventlog.model.Task;
import dev.unskew.eventlog.plan.Fragment;
import dev.unskew.eventlog.plan.Partitioning;
import dev.unskew.eventlog.plan.PlanNode;
import dev.unskew.eventlog.plan.Role;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;

/** A shuffle that a stage reads, with what the log knows of its sizes. */
final class Shuffle {
  private final PlanNode exchange;
  private final Partitioning partitioning;
  private final Stage reader;
  private final String readMode;
  private final List<Long> estimates;
  private final List<Task> mapTasks;
  private final long uncompressedBytes;
  private final long writeTime;

  /** A self-join reads one exchange twice, and its metrics count both. */
  private final long reads;

  Shuffle(PlanNode exchange, Fragment fragment, Stage reader) {
    this.exchange = exchange;
    this.reader = reader;
    partitioning = Partitioning.of(exchange);
    PlanNode read =
        fragment.above(exchange).stream()
            .filter(node -> node.role() != Role.WRAPPER)
            .findFirst()
            .filter(node -> node.role() == Role.SHUFFLE_READ)
            .orElse(null);
    readMode = read == null ? "" : read.details();
    estimates =
        read == null ? List.of() : reader.query().driverMetric(read.metric("partition data size"));
    long size = exchange.metric("data size");
    Stage writer =
        reader.query().stages().stream()
            .filter(stage -> stage.sqlMetricIds().contains(size))
            .findFirst()
            .orElse(null);
    mapTasks = writer == null ? List.of() : writer.results();
    uncompressedBytes = writer == null ? 0 : writer.sqlTotal(size);
    writeTime = (writer == null ? reader : writer).submitTime();
    reads =
        fragment.nodes(Role.SHUFFLE).stream()
            .filter(
                node -> node.equals(exchange) || (size >= 0 && node.metric("data size") == size))
            .count();
  }

  PlanNode exchange() {
    return exchange;
  }

  Partitioning partitioning() {
    return partitioning;
  }

  /** Whether a row's key chooses the task that reads it. */
  boolean isReadByKey() {
    return !partitioning.keys().isEmpty() && !readMode.contains("local");
  }

  boolean isCoalesced() {
    return readMode.contains("coalesced");
  }

  boolean isSplitByAqe() {
    return readMode.contains("skewed");
  }

  /** The tasks that wrote it; none if that was in another query. */
  List<Task> mapTasks() {
    return mapTasks;
  }

  long largestMapOutput() {
    return Spread.of(mapTasks, Task::writtenBytes).max();
  }

  long writeTime() {
    return writeTime;
  }

  /** Its rows' size in memory; 0 if unknown. */
  long uncompressedBytes() {
    return uncompressedBytes;
  }

  long totalBytes() {
    return Math.max(Spread.sum(mapTasks, Task::writtenBytes), bytes(reader::sqlTotal));
  }

  /** What is left after the partitions that finished. */
  long unreadBytes() {
    return totalBytes() - bytes(reader::sqlTotal);
  }

  long bytesReadBy(SqlMetrics task) {
    return bytes(task::valueOf);
  }

  /** What AQE believed that one task would read. */
  OptionalLong estimateFor(int partition) {
    return estimates.size() == reader.partitions() && partition < estimates.size()
        ? OptionalLong.of(estimates.get(partition))
        : OptionalLong.empty();
  }

  /** The mean size of the other shuffle partitions, before any coalescing. */
  long othersBytes(long hotBytes) {
    return Math.max(0, totalBytes() - hotBytes) / Math.max(1, partitioning.partitions() - 1);
  }

  private long bytes(LongUnaryOperator metric) {
    return (metric.applyAsLong(exchange.metric("local bytes read"))
            + metric.applyAsLong(exchange.metric("remote bytes read")))
        / reads;
  }
}
