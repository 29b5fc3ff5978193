package dev.unskew.eventlog.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.eventlog.model.Event;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/** Holds the scanner to what Jackson, which writes Spark's logs, means by JSON. */
class JsonTest {
  private static final List<JsonMapper> WRITERS =
      List.of(
          JsonMapper.shared(),
          JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build());
  private static final List<String> PIECES =
      List.of(
          "a", "Aa", "BB", "\"", "\\", "/", "\n", "\t", "\0", "{", "]", ",", ":", " ", "é", "顧客",
          "🔥", "\\u");

  private final Random random = new Random(7);

  @Test
  void readsSimpleFieldsAndSkipsTheRest() {
    for (int round = 0; round < 3000; round++) {
      Map<String, Object> object = object(3);
      Map<String, String> simple = new HashMap<>();
      object.forEach((name, value) -> {
        if (value != null && !(value instanceof Map) && !(value instanceof List)) {
          simple.put(name, value.toString());
        }
      });
      String line = WRITERS.get(round % 2).writeValueAsString(object);
      assertThat(cursor(line).texts()).as(line).isEqualTo(simple);
    }
  }

  @Test
  void aLineCutAnywhereIsDamagedAndSparesTheNext() {
    for (int round = 0; round < 100; round++) {
      String type = round % 2 == 0 ? "Unknown" : "SparkListenerTaskEnd";
      String line =
          "{\"Event\":\""
              + type
              + "\",\"Task Info\":"
              + WRITERS.getFirst().writeValueAsString(object(3))
              + "}";
      for (int length = 1; length < line.length(); length++) {
        byte[] bytes = (line.substring(0, length) + "\n" + line + "\n").getBytes(UTF_8);
        assertThat(new ChunkParser(bytes, bytes.length).parse())
            .as(line)
            .map(event -> event instanceof Event.Damaged)
            .containsExactly(true, false);
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "42, 42, -1",
    "\"42\", 0, 42",
    "-1, 0, -1",
    "1.5, 0, -1",
    "\"4x\", 0, -1",
    "[7], 0, -1",
    "99999999999999999999, 0, -1"
  })
  void aNumberOfTheWrongKindIsAbsent(String value, long plain, long quoted) {
    assertThat(cursor(value).number()).isEqualTo(plain);
    assertThat(cursor(value).quotedNumber()).isEqualTo(quoted);
  }

  private static Json cursor(String line) {
    return new Json(new JsonScanner((line + "\n").getBytes(UTF_8)));
  }

  private Map<String, Object> object(int depth) {
    Map<String, Object> object = new HashMap<>();
    for (int fields = random.nextInt(6); fields > 0; fields--) {
      object.put(text(), value(depth - 1));
    }
    return object;
  }

  private Object value(int depth) {
    return switch (random.nextInt(depth > 0 ? 7 : 5)) {
      case 0 -> text();
      case 1 -> random.nextLong();
      case 2 -> random.nextGaussian() * 1e10;
      case 3 -> random.nextBoolean();
      case 4 -> null;
      case 5 -> object(depth);
      default -> Stream.generate(() -> value(depth - 1)).limit(random.nextInt(4)).toList();
    };
  }

  private String text() {
    return String.join(
        "", random.ints(random.nextInt(5), 0, PIECES.size()).mapToObj(PIECES::get).toList());
  }
}
