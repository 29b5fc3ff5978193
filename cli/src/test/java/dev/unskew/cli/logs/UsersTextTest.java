package dev.unskew.cli.logs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text from a log stays text, and its secrets stay out of a report that people forward. */
class UsersTextTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET fs.s3a.secret.key=hunter2",
        "SET fs.azure.account.key.store.dfs.core.windows.net = hunter2",
        "CREATE TABLE t USING jdbc OPTIONS (user 'ann', password 'my hunter2')",
        "read jdbc:postgresql://db/shop?user=ann&password=hunter2&ssl=true",
        "read s3a://AKIA:hunter2/x@bucket/events",
        "read jdbc:oracle:thin:ann/hunter2@db",
        ".option(\"sfPassword\", \"hunter2\")",
        "{\"api_key\": \"hunter2\"}",
        "Map(token -> hunter2)",
        "Authorization: Bearer hunter2",
        "SELECT aes_decrypt(card, 'known-hunter2')"
      })
  void hidesSecrets(String description) throws IOException {
    Path log = skewedJob(description);
    for (String format : new String[] {"text", "json", "html"}) {
      assertThat(Unskew.run("diagnose", log, "--format", format).out())
          .contains("*****")
          .doesNotContain("hunter2");
      assertThat(Unskew.run("compare", log, log, "--format", format).out())
          .doesNotContain("hunter2");
    }
  }

  @Test
  void keepsColumnsThatOnlySoundSecret() throws IOException {
    String query = "SELECT token, count(*) FROM tokens GROUP BY token";
    assertThat(Unskew.run("diagnose", skewedJob(query)).out()).contains(query);
  }

  @Test
  void markupAndControlCharactersStayText() throws IOException {
    Path log = skewedJob("<img src=x> & \033[2J");
    assertThat(Unskew.run("diagnose", log).out()).contains("<img src=x> & \\u001b[2J");
    assertThat(Unskew.run("diagnose", log, "--format", "html").out())
        .contains("&lt;img src=x&gt; &amp;")
        .doesNotContain("<img", "\033");
  }

  @Test
  void quotesTheCommandThatItSuggests() throws IOException {
    String log = Logs.text(RealSpark.V4.storedLog("death")).replace("user_id#", "it's $HOME#");
    assertThat(
            Unskew.finding(Files.writeString(folder.resolve("log"), log))
                .get("keysCommand")
                .asString())
        .isEqualTo("unskew keys PATH --by 'it'\\''s $HOME'");
  }

  private Path skewedJob(String description) throws IOException {
    return new FakeLog("app-1", Map.of("spark.vault.token", "known-hunter2"))
        .job(description, 16, (i, task) -> task.scale(i == 0 ? 20 : 1))
        .writeTo(folder.resolve("log"));
  }
}
