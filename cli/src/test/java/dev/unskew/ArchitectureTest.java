package dev.unskew;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** Dependencies point one way. */
class ArchitectureTest {
  private static final String CORE = "dev.unskew.core..";
  private static final String EVENT_LOG = "dev.unskew.eventlog..";
  private static final String REPORT = "dev.unskew.report..";
  private static final String RUNNER = "dev.unskew.runner..";
  private static final String CLI = "dev.unskew.cli..";

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/shaded/"))
          .importPackages("dev.unskew");

  @Test
  void eachModuleIsUsedOnlyFromAbove() {
    DescribedPredicate<JavaClass> extension =
        JavaClass.Predicates.resideInAPackage("dev.unskew..")
            .and(
                JavaClass.Predicates.resideOutsideOfPackages(CORE, EVENT_LOG, REPORT, RUNNER, CLI));
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy(CORE)
        .layer("eventlog")
        .definedBy(EVENT_LOG)
        .layer("extension")
        .definedBy(extension)
        .layer("report")
        .definedBy(REPORT)
        .layer("runner")
        .definedBy(RUNNER)
        .layer("cli")
        .definedBy(CLI)
        .whereLayer("cli")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("report")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("runner")
        .mayOnlyBeAccessedByLayers("cli")
        .whereLayer("eventlog")
        .mayOnlyBeAccessedByLayers("report", "cli")
        .whereLayer("extension")
        .mayOnlyBeAccessedByLayers("runner", "cli")
        .check(CLASSES);
  }

  @Test
  void readingLogsAndWritingReportsNeedNoSpark() {
    noClasses()
        .that()
        .resideInAnyPackage(CORE, EVENT_LOG, REPORT)
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..")
        .check(CLASSES);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.unskew.(**)").should().beFreeOfCycles().check(CLASSES);
  }
}
