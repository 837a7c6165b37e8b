package dev.waybill.jms;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A promise whose test has been renamed or removed must not stay on the page as if it were shown. */
class GuaranteesPageTest {
    private static final Path ROOT = Path.of("..");

    /** A class and a method, or a class that is named as tests are. */
    private static final Pattern NAMED =
            Pattern.compile("`([A-Z]\\w+)(?:\\.([a-z]\\w*)|(?<=Test|Tests|IT|Contract|Trial))`");

    @Test
    void everyTestThatItNamesExists() throws IOException {
        List<MatchResult> named = NAMED.matcher(Files.readString(ROOT.resolve("docs/guarantees.md")))
                .results()
                .toList();
        Map<String, List<Path>> sources = testSources();
        List<String> missing = new ArrayList<>();

        for (MatchResult name : named) {
            if (!anyDeclares(sources.getOrDefault(name.group(1) + ".java", List.of()), name.group(2))) {
                missing.add(name.group());
            }
        }

        assertThat(named).hasSizeGreaterThan(100);
        assertThat(missing).isEmpty();
    }

    private static boolean anyDeclares(List<Path> files, String method) throws IOException {
        for (Path file : files) {
            if (method == null || Files.readString(file).contains("void " + method + "(")) {
                return true;
            }
        }
        return false;
    }

    private static Map<String, List<Path>> testSources() throws IOException {
        List<Path> files = new ArrayList<>();
        try (Stream<Path> modules = Files.list(ROOT)) {
            for (Path tests : modules.map(module -> module.resolve("src/test/java"))
                    .filter(Files::exists)
                    .toList()) {
                try (Stream<Path> all = Files.walk(tests)) {
                    all.forEach(files::add);
                }
            }
        }
        return files.stream().collect(groupingBy(file -> file.getFileName().toString()));
    }
}
