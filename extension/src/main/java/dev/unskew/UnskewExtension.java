package dev.unskew;

import dev.unskew.spark.Linkage;
import java.util.Optional;
import org.apache.spark.sql.SparkSessionExtensions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * The value for {@code spark.sql.extensions}. This class must load on any Spark, so that it can say
 * so when the rest would not.
 */
public final class UnskewExtension extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  private static final Logger LOG = LoggerFactory.getLogger(UnskewExtension.class);
  private static final Optional<String> MISMATCH = Linkage.firstMismatch("dev.unskew.Hooks");

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    String spark =
        "Spark %s with Scala %s"
            .formatted(
                org.apache.spark.package$.MODULE$.SPARK_VERSION(),
                scala.util.Properties.versionNumberString());
    if (MISMATCH.isPresent()) {
      LOG.warn(
          "Unskew is off: this jar does not fit {}, so jobs run as on stock Spark. Use"
              + " unskew-spark-4_2.13 for Spark 4, and unskew-spark-3.5_2.12 for Spark 3.5.1 and"
              + " later. The first difference: {}",
          spark,
          MISMATCH.get());
    } else {
      Hooks.inject(extensions);
      LOG.info("Unskew is active on {}", spark);
    }
    return BoxedUnit.UNIT;
  }
}
