package dev.unskew.cli.logs;

import static dev.unskew.cli.logs.Unskew.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Opens the HTML reports in Chromium, in light and dark, and as wide as a desktop and a phone. */
@Tag("slow")
class BrowserTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void showsADiagnosis(boolean dark) throws Exception {
    String log =
        Logs.text(RealSpark.V4.storedLog("causes"))
            .replace("\"description\":\"", "\"description\":\"<img src=x onerror=alert(1)> ");
    JsonNode page = open(dark, "diagnose", Files.writeString(folder.resolve("log"), log));
    assertThat(page.get("cards").asInt()).isGreaterThan(20);
    assertThat(texts(page.get("hotOperators"))).contains("SortMergeJoin", "Window");
    assertThat(page.get("hasMarkupAsText").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void showsAComparison(boolean dark) throws Exception {
    JsonNode page =
        open(dark, "compare", RealSpark.V4.storedLog("causes"), RealSpark.V4.storedLog("cures"));
    assertThat(page.get("cards").asInt()).isGreaterThan(5);
  }

  private JsonNode open(boolean dark, Object... command) throws Exception {
    Object[] arguments =
        Stream.concat(Stream.of(command), Stream.of("-o", folder.resolve("report.html"))).toArray();
    assertThat(Unskew.run(arguments).status()).isZero();
    Path harness =
        Files.copy(Unskew.RESOURCES.resolve("measure-page.html"), folder.resolve("measure.html"));
    String dom = dumpDom(harness, dark);
    JsonNode page =
        Unskew.JSON.readTree(dom.substring(dom.indexOf("<body>") + 6, dom.indexOf("</body>")));
    assertThat(page.get("dark").asBoolean()).isEqualTo(dark);
    assertThat(page.get("leastContrast").asDouble()).isGreaterThan(4.5);
    assertThat(page.get("overflows")).isEmpty();
    assertThat(page.get("active").asInt()).isZero();
    assertThat(page.get("fetched").asInt()).isZero();
    assertThat(page.get("lastBar").asInt()).isGreaterThan(3 * page.get("firstBar").asInt());
    return page;
  }

  private String dumpDom(Path page, boolean dark) throws Exception {
    Optional<Path> chromium =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .map(directory -> Path.of(directory, "chromium"))
            .filter(Files::isExecutable)
            .findFirst();
    assumeTrue(chromium.isPresent(), "chromium is not on the PATH");
    List<String> command =
        new ArrayList<>(
            List.of(
                chromium.orElseThrow().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--allow-file-access-from-files",
                "--user-data-dir=" + folder.resolve("profile"),
                "--blink-settings=preferredColorScheme=" + (dark ? 0 : 1),
                "--dump-dom",
                page.toUri().toString()));
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--no-sandbox"); // Chromium refuses to start as root without it.
    }
    Path dom = folder.resolve("dom.html");
    Process browser =
        new ProcessBuilder(command)
            .redirectOutput(dom.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      assertThat(browser.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      RealSpark.stop(browser);
    }
    return Files.readString(dom);
  }
}
