package dev.waybill.tests.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a server holds after a full collection. It reads Linux's {@code /proc}.
 *
 * @param applicationCopies how many class loaders hold a class of the application
 * @param adapterCopies how many hold Waybill's adapter
 * @param engineCopies how many hold its engine
 * @param engineThreads the threads that run Waybill's code, and RocksDB's own
 * @param nativeLibraries the copies of RocksDB in memory
 * @param locks the open lock files of the store
 * @param deletedFiles the files of the domain that are open, although they are gone
 */
public record Footprint(
        long applicationCopies,
        long adapterCopies,
        long engineCopies,
        long engineThreads,
        long nativeLibraries,
        long locks,
        long deletedFiles) {

    public static Footprint of(PayaraDomain domain, Class<?> application) throws IOException {
        String pid = Long.toString(domain.process().pid());
        Path process = Path.of("/proc", pid);
        jcmd(pid, "GC.run");
        String classes = jcmd(pid, "VM.class_hierarchy");
        List<String> threads = List.of(jcmd(pid, "Thread.print").split("\n\n", -1));
        List<String> files = Command.run("lsof", "-w", "-p", pid, "-a", "-d", "0-65535", "-F", "n")
                .lines()
                .filter(line -> line.contains(domain.folder().toString()))
                .toList();
        return new Footprint(
                copies(classes, application.getName()),
                copies(classes, "dev.waybill.adapter.WaybillResourceAdapter"),
                copies(classes, "dev.waybill.engine.Engine"),
                threads.stream()
                                .filter(stack -> stack.contains("at dev.waybill."))
                                .count()
                        + nativeThreads(process).stream()
                                .filter(name -> name.startsWith("rocksdb"))
                                .count(),
                Files.readAllLines(process.resolve("maps")).stream()
                        .filter(line -> line.contains("librocksdbjni"))
                        .map(line -> line.substring(line.indexOf('/')))
                        .distinct()
                        .count(),
                files.stream()
                        .filter(file -> file.matches("(?i).*/store/.*lock.*"))
                        .count(),
                files.stream().filter(file -> file.endsWith("(deleted)")).count());
    }

    private static long copies(String classes, String name) {
        return classes.lines().filter(line -> line.contains("--" + name + "/")).count();
    }

    private static List<String> nativeThreads(Path process) throws IOException {
        List<String> names = new ArrayList<>();
        try (Stream<Path> tasks = Files.list(process.resolve("task"))) {
            for (Path task : tasks.toList()) {
                try {
                    names.add(Files.readString(task.resolve("comm")));
                } catch (IOException ended) {
                    // A thread that has ended is not left behind.
                }
            }
        }
        return names;
    }

    private static String jcmd(String pid, String command) {
        return Command.run(Path.of(System.getProperty("java.home"), "bin/jcmd").toString(), pid, command);
    }
}
