package dev.waybill.tests.newcomer;

import static java.util.stream.Collectors.joining;

import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Workspace;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A user's folder and shell. Its {@code mvn} is the one that runs this build, with the same settings but a local
 * repository of its own. That shares the usual one's downloads, and neither reads nor changes its {@code dev.waybill}.
 */
final class Newcomer {
    static final Path SOURCE = Path.of("..").toAbsolutePath().normalize();

    private static final String VERSION = System.getProperty("waybill.version");
    private static final Set<String> NOT_SOURCE = Set.of("target", "data", ".git");
    private static final Set<Path> OWN_GROUPS = Set.of(Path.of("dev/waybill"), Path.of("com/example"));

    private final Path home = Workspace.newFolder("newcomer");
    private final Path repository = Files.createDirectory(home.resolve("repository"));
    private final Path bin = Files.createDirectory(home.resolve("bin"));

    Newcomer() throws IOException {
        share(Path.of(System.getProperty("outer.maven.repository")), repository);
        Files.writeString(bin.resolve("mvn"), "#!/bin/sh\nexec " + maven() + " \"$@\"\n");
        Files.setPosixFilePermissions(bin.resolve("mvn"), PosixFilePermissions.fromString("rwx------"));
    }

    /** Has the effect of the guide's {@code mvn install} on the libraries and the adapter, without building again. */
    Newcomer withThisBuildInstalled() throws IOException {
        install("parent", SOURCE.resolve("pom.xml"), "pom");
        install("bom", SOURCE.resolve("bom/pom.xml"), "pom");
        for (String module : List.of("api", "security", "engine", "store-file", "jms")) {
            Path folder = SOURCE.resolve(module);
            install(module, folder.resolve("pom.xml"), "pom");
            install(module, folder.resolve("target/waybill-" + module + "-" + VERSION + ".jar"), "jar");
        }
        install("resource-adapter", SOURCE.resolve("resource-adapter/pom.xml"), "pom");
        install("resource-adapter", Workspace.distribution().resolve("deploy/waybill.rar"), "rar");
        return this;
    }

    /** Where {@code mvn install} puts a module's file, given the end of its name. */
    Path installed(String module, String ending) {
        String artifact = "waybill-" + module;
        return repository.resolve(Path.of("dev", "waybill", artifact, VERSION, artifact + "-" + VERSION + ending));
    }

    Path home() {
        return home;
    }

    /** Copies a folder, less what building and running left in it, and returns the copy. */
    Path copy(Path folder, String name) throws IOException {
        Path copy = home.resolve(name);
        Files.walkFileTree(folder, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path each, BasicFileAttributes attributes) throws IOException {
                if (!each.equals(folder)
                        && NOT_SOURCE.contains(each.getFileName().toString())) {
                    return FileVisitResult.SKIP_SUBTREE;
                }
                Files.createDirectories(copy.resolve(folder.relativize(each)));
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                Files.copy(file, copy.resolve(folder.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
                return FileVisitResult.CONTINUE;
            }
        });
        return copy;
    }

    /** Starts a script that ends at its first failure. */
    Command type(Path folder, String script, Map<String, String> settings) {
        Map<String, String> environment = new HashMap<>(settings);
        environment.put("PATH", bin + File.pathSeparator + System.getenv("PATH"));
        environment.put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1");
        return Command.start(environment, List.of("sh", "-ec", "cd " + quoted(folder.toString()) + "\n" + script));
    }

    /** Runs a script that must succeed, and returns its output. */
    String run(Path folder, String script) {
        return type(folder, script, Map.of()).awaitSuccess();
    }

    /** Links to everything in the usual repository but the groups that tests install. */
    private void share(Path usual, Path own) throws IOException {
        try (Stream<Path> entries = Files.list(usual)) {
            for (Path entry : entries.toList()) {
                Path link = own.resolve(entry.getFileName());
                Path group = repository.relativize(link);
                if (OWN_GROUPS.stream().noneMatch(ownGroup -> ownGroup.startsWith(group))) {
                    Files.createSymbolicLink(link, entry.toAbsolutePath());
                } else if (!OWN_GROUPS.contains(group)) {
                    share(entry, Files.createDirectory(link));
                }
            }
        }
    }

    private String maven() {
        List<String> words = new ArrayList<>(
                List.of(System.getProperty("outer.maven.home") + "/bin/mvn", "-B", "-Dmaven.repo.local=" + repository));
        String settings = System.getProperty("outer.maven.settings");
        if (Files.exists(Path.of(settings))) {
            words.addAll(List.of("--settings", settings));
        }
        return words.stream().map(Newcomer::quoted).collect(joining(" "));
    }

    private void install(String module, Path file, String type) throws IOException {
        Path copy = installed(module, "." + type);
        Files.createDirectories(copy.getParent());
        Files.copy(file, copy);
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
