package dev.unskew.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unskew.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.junit.jupiter.api.Test;

/** A jar that does not fit its Spark says so once, and the job runs as stock. */
class MismatchTest {
  @Test
  void jarForTheOtherLineOfSpark() throws Exception {
    String version = System.getProperty("unskew.version");
    Path wrongJar =
        Jvm.ROOT.resolve(
            TestSpark.isAtLeast(4, 0)
                ? "extension/spark-3.5/target/unskew-spark-3.5_2.12-" + version + ".jar"
                : "extension/spark-4/target/unskew-spark-4_2.13-" + version + ".jar");
    assertThat(wrongJar).exists();
    List<String> classPath = new ArrayList<>(Jvm.CLASS_PATH);
    classPath.removeIf(entry -> entry.matches(".*/unskew-[^/]*(?<!-tests)\\.jar"));
    classPath.add(wrongJar.toString());
    assertRunsAsStock(classPath, "jar");
  }

  /** Only Java code calls this static forwarder, so Spark itself runs without it. */
  @Test
  void forkThatLacksAMethod() throws Exception {
    String method = "getQueryExecution";
    ClassReader original = new ClassReader(SQLExecution.class.getName());
    ClassWriter forked = new ClassWriter(0);
    original.accept(
        new ClassVisitor(Opcodes.ASM9, forked) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String type, String signature, String[] exceptions) {
            return name.equals(method)
                ? null
                : super.visitMethod(access, name, type, signature, exceptions);
          }
        },
        0);
    Path fork = TestSpark.scratchFolder();
    Path file = fork.resolve(original.getClassName() + ".class");
    Files.createDirectories(file.getParent());
    Files.write(file, forked.toByteArray());
    List<String> classPath = new ArrayList<>(Jvm.CLASS_PATH);
    classPath.add(0, fork.toString());
    assertRunsAsStock(classPath, method);
  }

  private static void assertRunsAsStock(List<String> classPath, String cause) throws Exception {
    String output =
        Jvm.start(Jvm.JAVA, classPath, Map.of(), "-Dspark.log=warn", Job.class.getName()).finish();

    assertThat(output).contains("2000 rows, lane: false").doesNotContain("\tat ");
    assertThat(output.lines().filter(line -> line.contains("Unskew")))
        .singleElement()
        .asString()
        .contains("Unskew is off", org.apache.spark.package$.MODULE$.SPARK_VERSION(), cause);
  }

  /** A join that would have a lane. */
  static final class Job {
    private Job() {}

    public static void main(String[] args) throws IOException {
      try (SparkSession spark = TestSpark.session()) {
        spark.conf().set("spark.unskew.testing.force", true);
        Dataset<Row> joined =
            spark.sql("SELECT * FROM range(0, 2000, 1, 3) a JOIN range(9) b ON a.id % 2 = b.id");
        int rows = joined.collectAsList().size();
        String plan = joined.queryExecution().executedPlan().treeString();
        System.out.println(rows + " rows, lane: " + plan.contains("HotLane"));
      }
    }
  }
}
