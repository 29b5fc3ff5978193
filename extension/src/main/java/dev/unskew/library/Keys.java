package dev.unskew.library;

import dev.unskew.core.keys.Balance;
import dev.unskew.core.keys.KeyCount;
import dev.unskew.core.keys.KeyProfile;
import dev.unskew.library.Tally.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Finds a table's most frequent keys, in one pass and in bounded memory. */
public final class Keys {
  private static final int MAX_TOP = 1000;
  private static final int MAX_PARTITIONS = 100_000;
  private static final int SPARK_DEFAULT_PARTITIONS = 200;

  /** Each task reports this many keys beyond the top ones, to keep the merged bounds close. */
  private static final int SPARE_KEYS = 256;

  /** A key that holds this share of the bytes is listed, however few its rows. */
  private static final double WIDE_SHARE = 0.1;

  private static final int STANDARD_ERRORS = 3;

  private final Dataset<Row> table;
  private final List<Column> key;
  private final List<String> names;
  private int top = 10;
  private int partitions;
  private double sample = 1;
  private boolean exact;
  private boolean weighed;

  Keys(Dataset<Row> table, List<Column> key, List<String> names) {
    this.table = table;
    this.key = key;
    this.names = names.stream().map(name -> name.replaceFirst("^`([^`]*)`$", "$1")).toList();
    // Some platforms set this to "auto".
    String setting = table.sparkSession().conf().get("spark.sql.shuffle.partitions");
    partitions =
        setting.matches("\\d+")
            ? Math.min(MAX_PARTITIONS, Integer.parseInt(setting))
            : SPARK_DEFAULT_PARTITIONS;
  }

  /** Lists so many keys, from 1 to 1,000. The default is 10. */
  public Keys top(int keys) {
    return with(copy -> copy.top = Limits.within("top", keys, MAX_TOP));
  }

  /** Judges the balance at so many partitions. The default is the session's setting. */
  public Keys partitions(int count) {
    return with(copy -> copy.partitions = Limits.within("partitions", count, MAX_PARTITIONS));
  }

  /** Counts only this fraction of the rows, chosen at random but alike on each run. */
  public Keys sample(double fraction) {
    if (!(fraction > 0 && fraction <= 1)) {
      throw new IllegalArgumentException("sample must be above 0 and at most 1, not " + fraction);
    }
    return with(copy -> copy.sample = fraction);
  }

  /** Recounts the listed keys in a second pass, unless the first left no doubt. */
  public Keys exact() {
    return with(copy -> copy.exact = true);
  }

  /** Finds each key's share of the bytes too, which means reading every column of varying size. */
  public Keys withBytes() {
    return with(copy -> copy.weighed = true);
  }

  /** Reads the table now. */
  public KeyProfile profile() {
    Tally tally = tally();
    return profile(tally, exact ? candidates(tally) : List.of()).profile();
  }

  /** A profile, and exact counts of the keys that were asked for. */
  record Counted(KeyProfile profile, List<Entry> exact) {}

  int listed() {
    return top;
  }

  Tally tally() {
    return new KeyScan(table, key, weighed).tally(sample, partitions, top + SPARE_KEYS);
  }

  /** The keys that could be among the top ones. */
  List<Entry> candidates(Tally tally) {
    return tally.trimmedTo(top + SPARE_KEYS).entries().values().stream().toList();
  }

  /** The profile, with these keys counted exactly; with none, as the tally has it. */
  Counted profile(Tally tally, List<Entry> wanted) {
    boolean known =
        sample == 1
            && wanted.stream().allMatch(entry -> isKnown(tally.entries().get(entry.id()), tally));
    if (wanted.isEmpty() || known) {
      List<Entry> entries = tally.entries().values().stream().map(this::scaled).toList();
      long rows = Math.round(tally.rows() / sample);
      long bytes = Math.round(tally.bytes() / sample);
      List<Entry> exactCounts =
          wanted.stream()
              .map(entry -> tally.entries().getOrDefault(entry.id(), entry.withNoRows()))
              .toList();
      return new Counted(describe(tally, entries, atMost(tally.floor()), rows, bytes), exactCounts);
    }
    KeyScan.Recount recount = new KeyScan(table, key, weighed).recount(wanted);
    List<Entry> entries = wanted.stream().map(recount::corrected).toList();
    long floor = atMost(tally.trimmedTo(top + SPARE_KEYS).floor());
    return new Counted(describe(tally, entries, floor, recount.rows(), recount.bytes()), entries);
  }

  private static boolean isKnown(@Nullable Entry entry, Tally tally) {
    return entry == null ? tally.hasEveryKey() : entry.lower() == entry.upper();
  }

  private KeyProfile describe(Tally tally, List<Entry> entries, long floor, long rows, long bytes) {
    List<KeyCount> listed = new ArrayList<>();
    long unlisted = floor;
    for (Entry entry : entries.stream().sorted(Entry.ORDER).toList()) {
      double share = (double) entry.count() / rows;
      double byteShare = (double) entry.bytes() / bytes;
      // At or below the floor, a key that was not tallied could have more rows.
      boolean ranks = listed.size() < top && entry.lower() > floor;
      if (ranks || (byteShare >= WIDE_SHARE && byteShare > 2 * share)) {
        listed.add(
            new KeyCount(
                entry.value(),
                entry.count(),
                entry.lower(),
                entry.upper(),
                share,
                weighed ? byteShare : null));
      } else {
        unlisted = Math.max(unlisted, entry.upper());
      }
    }
    return new KeyProfile(
        names,
        rows,
        weighed ? bytes : null,
        sample,
        tally.distinctKeys(),
        tally.hasEveryKey() && sample == 1,
        List.copyOf(listed),
        unlisted,
        Balance.of(tally.partitionRows(), 1 / sample));
  }

  /** From the sample to the whole table. */
  private Entry scaled(Entry entry) {
    double fewest = (entry.lower() - margin(entry.lower())) / sample;
    return new Entry(
        entry.id(),
        entry.value(),
        Math.max(entry.lower(), (long) fewest),
        Math.round(entry.count() / sample),
        atMost(entry.upper()),
        Math.round(entry.bytes() / sample));
  }

  private long atMost(long sampledRows) {
    // A key with few rows may well have none in the sample.
    double unseen = STANDARD_ERRORS * STANDARD_ERRORS * (1 - sample);
    return (long) Math.ceil((sampledRows + margin(sampledRows) + unseen) / sample);
  }

  private double margin(long sampledRows) {
    return STANDARD_ERRORS * Math.sqrt(sampledRows * (1 - sample));
  }

  private Keys with(Consumer<Keys> change) {
    Keys copy = new Keys(table, key, names);
    copy.top = top;
    copy.partitions = partitions;
    copy.sample = sample;
    copy.exact = exact;
    copy.weighed = weighed;
    change.accept(copy);
    return copy;
  }
}
