package dev.unskew.runner.files;

import static dev.unskew.runner.TestSpark.SESSION;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.unskew.core.BadInputException;
import dev.unskew.runner.SparkErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class TableReaderTest {
  @TempDir Path folder;

  static Stream<Arguments> sameTable() {
    return Stream.of(
        arguments("a [1].csv", "id,status\n007,Sent\n8,\n"),
        arguments("t.csv", "\uFEFFID;Status\r\n\r\n007;Sent\r\n;\r\n  \r\n8;\r\n"),
        arguments("t.csv", "id,status\n007,Sent\r\n8,\n"),
        arguments("t.tsv", "id\tstatus\n007\tSent\n8\t"),
        arguments("t.csv", "Orders,\n\n,\nMarch\n\"id\",\"status\"\n\"007\",\"Sent\"\n8,\n"),
        arguments("t.csv", "id, status\n007, Sent\n8,\n"),
        arguments("t.json", "{\"id\":\"007\",\"status\":\"Sent\",\"x\":NaN}\r\n\r\n{\"id\":8}"),
        arguments("t.json", "\uFEFF[\n{\"id\":\"007\",\n\"status\":\"Sent\"},\n{\"id\":8}\n]\n"));
  }

  @ParameterizedTest
  @MethodSource("sameTable")
  void readsAFileAsPeopleSaveIt(String name, String text) throws IOException {
    assertThat(texts(read(Files.writeString(folder.resolve(name), text)).select("id", "status")))
        .containsExactly("[007,Sent]", "[8,null]");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        arguments(
            "t.csv", "id,status\n1,a\n2\n3,c\n", "does not have the 2 cells of [id, status]: 2"),
        arguments("t.csv", "id,status\n1,a\n2,b,c\n3,c\n", "2,b,c"),
        arguments("t.csv", "id,status\n1,\"a\n2,b\n", "a quote is never closed: \"a"),
        arguments("t.csv", "id,status\n1,\"a\"b\"\n", "quote"),
        arguments("t.csv", "Title\nid,status\n1,a\n2\n3,c\n", "does not have the 2 cells"),
        arguments("t.csv", "id,status\n\"1\",a\r\n", "some in CRLF"),
        arguments("t.csv", "id,ID\n1,2\n", "two columns are named ID"),
        arguments("t.csv", "id,status\n1,Müller\n", "is not UTF-8"),
        arguments("t.csv", "", "is empty"),
        arguments("_t.csv", "id\n1\n", "Spark skips"),
        arguments("t.txt", "id\n1\n", "--input-format"),
        arguments("t.parquet", "id,status\n1,a\n2,b\n", "not a Parquet file"),
        arguments("t.json", "{\"id\":1}\n{\"id\":\n", "end-of-input"),
        arguments("t.json", "{\n\"id\":1}\n{\n\"id\":2}", "line 3: another value starts"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void namesTheFileAndTheCause(String name, String text, String cause) throws IOException {
    Path file = Files.writeString(folder.resolve(name), text, ISO_8859_1);

    // The filter would pass none of the bad rows.
    assertThatThrownBy(() -> SparkErrors.about("", () -> read(file).where("id = '1'").count()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(name, cause);
  }

  @Test
  void keepsQuotedTextWholeAndEmptyApartFromNull() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("t.csv"), "a,b\n\"\",\"x,\n\"\"y\"\"\"\n,null\n5\" disk,\\\n");

    assertThat(texts(read(file).selectExpr("a IS NULL", "*")))
        .containsExactly("[false,,x,\n\"y\"]", "[true,null,null]", "[false,5\" disk,\\]");
  }

  @Test
  void makesNumbersOnlyOfColumnsThatLoseNothing() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("t.csv"),
            "code,n,price,big,none\n007,-1,1.5,12345678901234567890,\n8,,10.25,1,\n");

    Dataset<Row> table = read(file, Map.of("inferSchema", "true"));

    assertThat(table.schema().toDDL())
        .isEqualTo("code STRING,n BIGINT,price DECIMAL(4,2),big DECIMAL(20,0),none STRING");
    assertThat(texts(table))
        .containsExactly("[007,-1,1.50,12345678901234567890,null]", "[8,null,10.25,1,null]");
  }

  @Test
  void obeysReaderOptions() throws IOException {
    Path file = Files.writeString(folder.resolve("t.csv"), "ü:1\nb:NA\n", UTF_16);

    Map<String, String> options =
        Map.of("HEADER", "false", "delimiter", ":", "encoding", "UTF-16", "nullValue", "NA");

    assertThat(texts(read(file, options))).containsExactly("[ü,1]", "[b,null]");
  }

  @Test
  void refusesAFolderWhoseHeadersDiffer() throws IOException {
    Files.writeString(folder.resolve("1.csv"), "a,b\n1,2\n");
    Files.writeString(folder.resolve("2.csv"), "b,a\n2,1\n");

    assertThatThrownBy(() -> SparkErrors.about("", () -> read(folder).count()))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("2.csv", "header");
  }

  private static Dataset<Row> read(Path path) {
    return read(path, Map.of());
  }

  private static Dataset<Row> read(Path path, Map<String, String> options) {
    return new TableReader(null, options, _ -> {}).read(SESSION, path.toString());
  }

  private static List<String> texts(Dataset<Row> table) {
    return table.collectAsList().stream().map(Row::toString).toList();
  }
}
