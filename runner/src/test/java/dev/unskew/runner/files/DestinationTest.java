package dev.unskew.runner.files;

import static dev.unskew.runner.TestSpark.SESSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DestinationTest {
  @TempDir Path folder;

  @Test
  void replacesAResultOnlyWhenAskedAndOnceTheNewOneIsWhole() {
    String path = folder.resolve("my result.csv").toString();
    Destination replacing = new Destination(path, true);
    Dataset<Row> first = SESSION.sql("SELECT ' a \"b\", c' AS text, '' AS empty");
    Dataset<Row> second = SESSION.sql("SELECT 'second' AS text");
    new Destination(path, false).save(first);

    assertThatThrownBy(() -> new Destination(path, false).check(second))
        .hasMessageContaining("--overwrite");
    assertThatThrownBy(() -> replacing.check(read(path))).hasMessageContaining("reads it");
    assertThatThrownBy(() -> replacing.save(SESSION.range(1).selectExpr("1 / id")))
        .hasStackTraceContaining("DIVIDE_BY_ZERO");
    assertThat(read(path).collectAsList()).isEqualTo(first.collectAsList());

    replacing.check(second);
    replacing.save(second);
    assertThat(read(path).collectAsList()).isEqualTo(second.collectAsList());
    assertThat(folder.toFile().list()).containsExactly("my result.csv");
  }

  @Test
  void neverReplacesWhatSparkDidNotWrite() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");

    for (Path target : new Path[] {folder, notes}) {
      assertThatThrownBy(
              () -> new Destination(target.toString(), true).check(SESSION.sql("SELECT 1")))
          .hasMessageContaining("not a folder that Spark wrote");
    }
  }

  private static Dataset<Row> read(String path) {
    return new TableReader(null, Map.of(), _ -> {}).read(SESSION, path);
  }
}
