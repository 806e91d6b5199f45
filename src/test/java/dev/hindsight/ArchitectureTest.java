package dev.hindsight;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.hindsight.store.DimensionTables;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.coyote.ContinueResponseTiming;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.apache.tomcat.util.buf.EncodedSolidusHandling;
import org.apache.tomcat.util.threads.TaskThread;
import org.junit.jupiter.api.Test;

class ArchitectureTest {

    /** From the bottom up. A package uses only itself and those in earlier rows. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("model"),
            List.of("platform", "history", "cli"),
            List.of("store", "input"),
            List.of("catalog", "remote"),
            List.of("recompute", "output", "api"),
            List.of("load", "query", "relations"),
            List.of("definition"),
            List.of("maintenance", "lookup", "source", "delivery", "cdc"),
            List.of("status"));

    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.hindsight");

    @Test
    void everyPackageIsInALayer() {
        classes()
                .that()
                .resideOutsideOfPackage("dev.hindsight")
                .should()
                .resideInAnyPackage(packages(LAYERS.stream().flatMap(List::stream)))
                .check(CODE);
    }

    @Test
    void packagesUseOnlyLowerLayers() {
        for (int row = 0; row < LAYERS.size(); row++) {
            for (String name : LAYERS.get(row)) {
                Stream<String> notBelow = LAYERS.stream().skip(row).flatMap(List::stream);
                noClasses()
                        .that()
                        .resideInAnyPackage(packages(Stream.of(name)))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(packages(notBelow.filter(other -> !other.equals(name))))
                        .allowEmptyShould(true)
                        .check(CODE);
            }
        }
    }

    /** A package and those inside it count apart, so a package and its sub-package may not use each other either. */
    @Test
    void noPackagesFormACircle() {
        slices().matching("dev.hindsight.(**)").should().beFreeOfCycles().check(CODE);
    }

    /**
     * Any release of a library may change its internal packages. The classes from them that are allowed configure Tomcat's
     * connector, and tell its threads. Pacing is exempt, since the Servlet API cannot end a blocked read.
     */
    @Test
    void nothingBuildsOnALibrarysInternals() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.hindsight.platform.web.pacing")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "..internal..",
                                "..impl..",
                                "sun..",
                                "org.postgresql.core..",
                                "org.postgresql.jdbc..",
                                "org.apache.coyote..",
                                "org.apache.tomcat.util..")
                        .and(not(belongToAnyOf(
                                AbstractHttp11Protocol.class,
                                ContinueResponseTiming.class,
                                EncodedSolidusHandling.class,
                                TaskThread.class))))
                .check(CODE);
    }

    @Test
    void onlyTheStoreRunsSqlThroughADimensionsTables() {
        noClasses()
                .that()
                // An upgrade has SQL of its own, for tables as the store no longer knows them.
                .resideOutsideOfPackages("dev.hindsight.store..", "dev.hindsight.maintenance.upgrade")
                .should()
                .callMethodWhere(DescribedPredicate.describe("it runs SQL", ArchitectureTest::runsSqlOnTables))
                .check(CODE);
    }

    @Test
    void theRulesOfHistoryKnowNoFrameworkDatabaseOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(Stream.of("model", "history")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..",
                        "jakarta..",
                        "org.hibernate..",
                        "java.sql..",
                        "javax.sql..",
                        "org.postgresql..")
                .orShould()
                .dependOnClassesThat()
                .areAssignableTo(Clock.class)
                .orShould()
                .callMethodWhere(DescribedPredicate.describe("it reads the time", ArchitectureTest::readsTheTime))
                .check(CODE);
    }

    /** That keeps it a client like any other, and quick to start. */
    @Test
    void theCommandLineKnowsNothingOfTheServiceOrItsFrameworks() {
        classes()
                .that()
                .resideInAPackage("dev.hindsight.cli..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.hindsight.cli..",
                        "dev.hindsight.model..",
                        "java..",
                        "javax.net..",
                        "picocli..",
                        "tools.jackson..",
                        "org.snakeyaml..",
                        "org.apache.commons..",
                        "org.jspecify..")
                .check(CODE);
    }

    private static boolean runsSqlOnTables(JavaMethodCall call) {
        return call.getTargetOwner().isEquivalentTo(DimensionTables.class)
                && Set.of("update", "list", "number", "exists", "takeRows", "forEachRow", "forEachNarrowRow")
                        .contains(call.getName());
    }

    private static boolean readsTheTime(JavaMethodCall call) {
        return call.getTargetOwner().getPackageName().startsWith("java.")
                && Set.of("now", "currentTimeMillis", "nanoTime", "systemDefault")
                        .contains(call.getName());
    }

    private static String[] packages(Stream<String> names) {
        return names.map(name -> "dev.hindsight." + name + "..").toArray(String[]::new);
    }
}
