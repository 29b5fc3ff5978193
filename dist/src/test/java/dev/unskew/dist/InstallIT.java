package dev.unskew.dist;

import static dev.unskew.dist.Shell.ROOT;
import static dev.unskew.dist.Shell.VERSION;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class InstallIT {
  private static final Path ARCHIVE = ROOT.resolve("dist/target/unskew-" + VERSION + ".tar.gz");

  @TempDir Path folder;

  @Test
  void theArchiveWorksThroughALinkFromAnyFolder() throws Exception {
    Path place = Files.createDirectory(folder.resolve("my tools"));
    Shell.in(place).run("tar", "xzf", ARCHIVE);
    Path home = place.resolve("unskew-" + VERSION);
    Path unskew = Files.createSymbolicLink(folder.resolve("unskew"), home.resolve("unskew"));
    Shell shell = Shell.in(folder);

    assertThat(shell.run(unskew, "demo", "--rows", 3_000_000).out())
        .contains("split-join", "All 100,001 rows are");
    assertFindsKeysAndReadsTheirLog(shell, unskew);
    for (String spark : new String[] {"3.5", "4"}) {
      Path jar = Path.of(shell.run(unskew, "jar", "--spark", spark).out().strip());
      assertThat(jar).isRegularFile().startsWith(home).asString().contains("spark-" + spark);
    }
    String completion = "source \"$0\"; complete -p unskew";
    assertThat(shell.run("bash", "-c", completion, home.resolve("completion.bash")).out())
        .contains("_complete_unskew");
  }

  @Test
  void theCommandsSendTheirJarToAClustersExecutors() throws Exception {
    Shell.in(folder).run("tar", "xzf", ARCHIVE);
    Path home = folder.resolve("unskew-" + VERSION);
    Path sparkJars = Files.createDirectories(folder.resolve("spark/jars"));
    try (var jars = Files.newDirectoryStream(home.resolve("lib"), "*.jar")) {
      for (Path jar : jars) {
        if (!jar.getFileName().toString().matches("(unskew|hash4j).*")) {
          Files.createSymbolicLink(sparkJars.resolve(jar.getFileName()), jar);
        }
      }
    }

    // A real master, worker and executor, on loopback.
    Shell.Output keys =
        Shell.in(folder)
            .run(
                "SPARK_HOME=" + sparkJars.getParent(),
                "SPARK_SCALA_VERSION=2.13",
                home.resolve("unskew"),
                "keys",
                "sql:FROM range(90)",
                "--by",
                "id < 30",
                "--master",
                "local-cluster[1,2,1024]");

    assertThat(keys.out()).containsPattern("false .* 60 +67%");
  }

  @Test
  void aCloneBuildsItselfAndPublishesAnArtifactThatPackagesFinds() throws Exception {
    assumeTrue(Files.exists(ROOT.resolve(".git")), "Needs a git checkout");
    Shell shell = Shell.in(folder);
    shell.run("git", "clone", "--quiet", ROOT.toUri(), "clone");
    Path unskew = folder.resolve("clone/unskew");

    Shell.Output first = shell.run(unskew, "jar");
    assertThat(first.err()).contains("building");
    assertThat(Path.of(first.out().strip())).isRegularFile();
    assertThat(shell.run(unskew, "jar").err()).isEmpty();
    assertThat(shell.run(unskew, "demo", "--rows", 1000).out()).contains("rows are");
    assertFindsKeysAndReadsTheirLog(shell, unskew);

    Path repository = folder.resolve("repository");
    Shell.in(folder.resolve("clone"))
        .run(
            "mvn",
            "-B",
            "-q",
            "-Prelease",
            "-Dquick",
            "-DskipTests",
            "-pl",
            "extension/spark-4",
            "-am",
            "deploy",
            "-Dmaven.install.skip",
            "-DaltDeploymentRepository=test::" + repository.toUri());
    String name = "unskew-spark-4_2.13";
    for (String kind : new String[] {"-sources", "-javadoc"}) {
      assertThat(
              repository.resolve(
                  "dev/unskew/%1$s/%2$s/%1$s-%2$s%3$s.jar".formatted(name, VERSION, kind)))
          .isNotEmptyFile();
    }
    assertPackagesFinds("dev.unskew:" + name + ":" + VERSION, repository);
  }

  private void assertFindsKeysAndReadsTheirLog(Shell shell, Path unskew) throws Exception {
    Files.writeString(folder.resolve("orders.csv"), "status\nSent\nSent\nLost\n");
    Path logs = Files.createDirectory(folder.resolve("logs"));

    Shell.Output keys =
        shell.run(
            unskew,
            "keys",
            "orders.csv",
            "--by",
            "status",
            "--conf",
            "spark.eventLog.enabled=true",
            "--conf",
            "spark.eventLog.dir=" + logs);

    assertThat(keys.out()).containsPattern("Sent .* 2 +67%");
    assertThat(keys.err()).isEmpty();
    assertThat(shell.run(unskew, "diagnose", logs, "--format", "json").out())
        .contains("\"formatVersion\"", "\"unskew\"");
  }

  private void assertPackagesFinds(String coordinates, Path repository) throws Exception {
    // Spark's own settings would also ask public repositories.
    Files.writeString(
        folder.resolve("ivy.xml"),
        """
        <ivysettings>
          <settings defaultResolver="test"/>
          <resolvers><ibiblio name="test" m2compatible="true" root="%s"/></resolvers>
        </ivysettings>\
        """
            .formatted(repository.toUri()));
    Files.writeString(
        folder.resolve("job.py"),
        """
        import unskew
        from pyspark.sql import SparkSession
        print("rows:", unskew.keys(SparkSession.builder.getOrCreate().range(7), "id")["rows"])
        """);

    Shell.Output job =
        Shell.withPySpark(folder)
            .run(
                "spark-submit",
                "--master",
                "local[2]",
                "--packages",
                coordinates,
                "--conf",
                "spark.jars.ivySettings=ivy.xml",
                "--conf",
                "spark.jars.ivy=" + folder.resolve("ivy"),
                "--conf",
                "spark.ui.enabled=false",
                "--conf",
                "spark.sql.extensions=dev.unskew.UnskewExtension",
                "job.py");

    assertThat(job.out() + job.err()).contains("rows: 7", "Unskew is active");
  }
}
