package dev.unskew.cli.logs;

import static dev.unskew.cli.logs.Logs.pack;
import static dev.unskew.cli.logs.Unskew.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.ZstdOutputStream;
import com.ning.compress.lzf.LZFOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4BlockOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import org.xerial.snappy.SnappyOutputStream;
import tools.jackson.databind.JsonNode;

/** One log gives one answer, however it is packed, cut into parts or handed over. */
class InputFormsTest {
  /** Larger than the reader's chunks. */
  private static final String LOG =
      new FakeLog().job("load", 2000, (i, task) -> task.scale(i == 0 ? 5000 : 1)).text();

  private static final List<String> LINES = LOG.lines().toList();
  private static final Map<String, Logs.Codec> PACKERS =
      Map.of(
          "zstd", ZstdOutputStream::new,
          "lz4", LZ4BlockOutputStream::new,
          "snappy", SnappyOutputStream::new,
          "lzf", LZFOutputStream::new,
          "gzip", GZIPOutputStream::new);
  static final List<String> CODECS = List.copyOf(PACKERS.keySet());

  @TempDir Path folder;

  @ParameterizedTest
  @FieldSource("CODECS")
  void readsEachCodecByItsBytesAndPastAFlush(String codec) throws IOException {
    ByteArrayOutputStream streams = new ByteArrayOutputStream();
    streams.write(pack(part(0, 2), PACKERS.get(codec)));
    streams.write(pack(part(1, 2), PACKERS.get(codec)));
    assertWhole(write("renamed.json", streams.toByteArray()));
  }

  @ParameterizedTest
  @FieldSource("CODECS")
  void keepsWhatCameBeforeACut(String codec) throws IOException {
    byte[] packed = pack(LOG.getBytes(UTF_8), PACKERS.get(codec));
    JsonNode cut =
        Unskew.application(write("log.inprogress", Arrays.copyOf(packed, packed.length * 3 / 4)));
    assertThat(cut.get("taskEnds").asInt()).isBetween(1000, 1999);
    assertThat(cut.get("finished").asBoolean()).isFalse();
    assertThat(cut.get("warnings").toString()).contains("unfinished").doesNotContain("damaged");
    assertThat(cut.get("findings")).hasSize(1);
  }

  @ParameterizedTest
  @FieldSource("CODECS")
  void aCorruptBlockIsReportedAndNoCrash(String codec) throws IOException {
    byte[] packed = pack(LOG.getBytes(UTF_8), PACKERS.get(codec));
    Random random = new Random(3);
    for (int round = 0; round < 20; round++) {
      byte[] corrupt = packed.clone();
      int at = round < 10 ? 8 + 2 * round : random.nextInt(corrupt.length - 4);
      Arrays.fill(corrupt, at, at + 4, (byte) 0x7F);
      Unskew run = Unskew.run("diagnose", write("log", corrupt));
      assertThat(run.status()).as("at %d: %s", at, run.err()).isIn(0, 2);
    }
  }

  @Test
  void readsALogAsEditorsAndArchiversSaveIt() throws IOException {
    assertWhole(write("windows", ("\uFEFF" + LOG.replace("\n", "\r\n")).getBytes(UTF_8)));
    assertWhole(write("spaced", LOG.replace("\n", "\n\n").strip().getBytes(UTF_8)));
    assertWhole(
        write(
            "twice.zstd.gz",
            pack(pack(LOG.getBytes(UTF_8), ZstdOutputStream::new), GZIPOutputStream::new)));
  }

  @Test
  void countsDamagedLinesAndReadsOn() throws IOException {
    String damaged =
        LOG.replace("\"Task ID\":7,", "\"Task ID\":7,,")
            .replace(LINES.get(100), LINES.get(100).substring(0, 39));
    JsonNode application = Unskew.application(write("log", damaged.getBytes(UTF_8)));
    assertThat(application.get("taskEnds").asInt()).isEqualTo(1998);
    assertThat(texts(application.get("warnings")))
        .containsExactly("3 damaged lines were skipped; the first is line 24 of log.");
  }

  @Test
  void aLastLineCutShortIsNoDamage() throws IOException {
    JsonNode application =
        Unskew.application(write("log", LOG.substring(0, LOG.length() - 9).getBytes(UTF_8)));
    assertThat(application.get("taskEnds").asInt()).isEqualTo(2000);
    assertThat(application.at("/warnings/0").asString()).contains("stops in the middle of a line");
  }

  @Test
  void readsRollingPartsInNumericOrder() throws IOException {
    Path rolling = rolling(12);
    assertWhole(rolling);
    assertWhole(folder);
    try (var parts = Files.list(rolling)) {
      assertWhole(parts.toArray());
    }
    Files.delete(rolling.resolve("events_5_app-1.zstd"));
    assertThat(Unskew.application(rolling).at("/warnings/0").asString())
        .startsWith("Part 5 of the log is missing");
  }

  @Test
  void startsAtTheLastCompactedPart() throws IOException {
    Path rolling = rolling(4);
    Files.write(rolling.resolve("events_2_app-1.compact"), LINES.subList(0, 7));
    JsonNode application = Unskew.application(rolling);
    assertThat(application.get("taskEnds").asInt()).isBetween(995, 1005);
    assertThat(texts(application.get("warnings"))).singleElement().asString().contains("compacted");
  }

  @Test
  void readsAZipOfDatabricksPartsAmongStrays() throws IOException {
    byte[] zip =
        Logs.zip(
            Map.of(
                "job/eventlog", part(2, 3),
                "job/eventlog-2026-01-05--09-00.gz", pack(part(0, 3), GZIPOutputStream::new),
                "job/eventlog-2026-01-05--10-00.gz", pack(part(1, 3), GZIPOutputStream::new),
                "job/notes.txt", "notes".getBytes(UTF_8),
                "__MACOSX/job/eventlog", LOG.getBytes(UTF_8)));
    assertWhole(write("download.zip", zip));
    assertWholeFromStandardInput(zip);
  }

  @Test
  void readsStandardInput() throws IOException {
    assertWholeFromStandardInput(pack(LOG.getBytes(UTF_8), ZstdOutputStream::new));
  }

  @Test
  void ranksAFolderByTimeLostOrPredicted() throws IOException {
    FakeLog.skewed("healthy", 1).writeTo(folder.resolve("a"));
    FakeLog.skewed("mild", 10).writeTo(folder.resolve("b"));
    FakeLog.skewed("severe", 900).writeTo(folder.resolve("c"));
    FakeLog.skewed("dry-run", 1)
        .event(
            "dev.unskew.DecisionEvent",
            "formatVersion",
            1,
            "decision",
            FakeLog.object("outcome", "DRY_RUN", "predictedSavingMillis", 60_000))
        .writeTo(folder.resolve("d"));
    Files.writeString(folder.resolve("README"), "Our logs.");
    Files.writeString(folder.resolve("cut.zip"), "PK\3\4");
    JsonNode report = Unskew.diagnose(folder);
    assertThat(texts(report.get("applications"), "id"))
        .containsExactly("severe", "dry-run", "mild", "healthy");
    assertThat(report.get("skipped")).hasSize(2);
    assertThat(Unskew.run("diagnose", folder).out()).startsWith("4 applications, 3 with findings.");
    assertThat(Unskew.application(folder, "--app", "mild").get("id").asString()).isEqualTo("mild");
    assertThat(Unskew.run("diagnose", folder, "--app", "other").refusal())
        .contains("no application with the id other");
  }

  @Test
  void partsLogsThatWereJoinedIntoOneStream() throws IOException {
    Path joined =
        write(
            "both",
            (FakeLog.skewed("one", 20).text() + FakeLog.skewed("two", 1).text()).getBytes(UTF_8));
    assertThat(texts(Unskew.diagnose(joined).get("applications"), "taskEnds"))
        .containsExactly("16", "16");
    assertThat(Unskew.application(joined, "--app", "two").get("findings")).isEmpty();
  }

  private Path rolling(int parts) throws IOException {
    Files.createDirectory(folder.resolve("eventlog_v2_app-1"));
    for (int i = 0; i < parts; i++) {
      write(
          "eventlog_v2_app-1/events_" + (i + 1) + "_app-1.zstd",
          pack(part(i, parts), ZstdOutputStream::new));
    }
    return write("eventlog_v2_app-1/appstatus_app-1", new byte[0]).getParent();
  }

  private static byte[] part(int index, int parts) {
    List<String> lines =
        LINES.subList(index * LINES.size() / parts, (index + 1) * LINES.size() / parts);
    return (String.join("\n", lines) + "\n").getBytes(UTF_8);
  }

  private static void assertWholeFromStandardInput(byte[] bytes) {
    InputStream real = System.in;
    try {
      System.setIn(new ByteArrayInputStream(bytes));
      assertWhole("-");
    } finally {
      System.setIn(real);
    }
  }

  private static void assertWhole(Object... arguments) {
    JsonNode application = Unskew.application(arguments);
    assertThat(application.get("warnings")).isEmpty();
    assertThat(application.get("taskEnds").asInt()).isEqualTo(2000);
    assertThat(application.at("/findings/0/query/description").asString()).isEqualTo("load");
  }

  private Path write(String name, byte[] bytes) throws IOException {
    return Files.write(folder.resolve(name), bytes);
  }
}
