package dev.waybill.tests;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Imports point up the table of modules in docs/architecture.md, never down. */
class LayersTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Map<String, Set<String>> MAY_USE = Map.ofEntries(
            Map.entry("api", Set.of()),
            Map.entry("security", Set.of("api")),
            Map.entry("tls", Set.of()),
            Map.entry("engine", Set.of("api", "security")),
            Map.entry("store-file", Set.of("api", "security", "engine")),
            Map.entry("store-postgres", Set.of("api", "security", "engine")),
            Map.entry("jms", Set.of("api", "security", "engine")),
            Map.entry("doors", Set.of("api", "security", "tls", "engine")),
            Map.entry("cdi", Set.of("api")),
            Map.entry("resource-adapter", Set.of("api", "security", "engine", "jms", "cdi")),
            Map.entry("reactive-messaging", Set.of("api")),
            Map.entry("sign-in", Set.of("api")),
            Map.entry("console", Set.of("api", "sign-in")),
            Map.entry("ejb-module", Set.of("api")),
            Map.entry("web-module", Set.of("api", "sign-in", "reactive-messaging", "ejb-module")),
            Map.entry("payara-domain", Set.of("micro-extension")),
            Map.entry("h2-recovery", Set.of()),
            Map.entry("micro-extension", Set.of()),
            Map.entry("cli", Set.of("api", "security", "tls", "engine", "jms", "console")));

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importPaths(MAY_USE.keySet().stream()
                    .map(module -> ROOT.resolve(module + "/target/classes"))
                    .toList());

    @Test
    void everyModuleWithCodeIsInTheTable() throws IOException {
        try (Stream<Path> folders = Files.list(ROOT)) {
            List<String> modules = folders.filter(folder -> Files.exists(folder.resolve("src/main/java")))
                    .map(folder -> folder.getFileName().toString())
                    // It may use any module, and a plain build leaves it out.
                    .filter(module -> !module.equals("benchmarks"))
                    .toList();
            assertThat(modules).containsExactlyInAnyOrderElementsOf(MAY_USE.keySet());
        }
    }

    @Test
    void aModuleUsesOnlyTheModulesAboveIt() {
        MAY_USE.forEach((module, allowed) -> noClasses()
                .that(describe("are in " + module, (JavaClass type) -> isIn(type, module)))
                .should()
                .dependOnClassesThat(describe(
                        "are in none of " + allowed,
                        type -> type.getPackageName().startsWith("dev.waybill")
                                && !isIn(type, module)
                                && allowed.stream().noneMatch(other -> isIn(type, other))))
                .check(CLASSES));
    }

    @Test
    void theEngineKnowsNoContainer() {
        noClasses()
                .that(describe("are in engine", (JavaClass type) -> isIn(type, "engine")))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("jakarta..", "javax.naming..", "org.eclipse.microprofile..")
                .check(CLASSES);
    }

    private static boolean isIn(JavaClass type, String module) {
        return type.getBaseComponentType()
                .getSource()
                .map(source -> source.getUri().getSchemeSpecificPart().contains("/" + module + "/target/"))
                .orElse(false);
    }
}
